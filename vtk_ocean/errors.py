"""The one exception family. A message says what was found, where, and what mends it.

It names a setting in backticks, as Python spells it: `region`, or `positive='down'`. The shell and ParaView
respell those in their own way, with `respelt`.
"""

import re
from collections.abc import Callable

_SETTING = re.compile(r"`([a-z][a-z_]*)(?:='?([^`']*)'?)?`")


def respelt(message: str, spelling: Callable[[str, str | None], str]) -> str:
    """A message with each setting as `spelling(name, value)` gives it. The value is None if none is named."""
    return _SETTING.sub(lambda found: spelling(found[1], found[2]), message)


def as_flag(name: str, value: str | None) -> str:
    """The shell's spelling: `--positive down`."""
    flag = f"--{'no-' * (value == 'False')}{name.replace('_', '-')}"
    return flag if value in (None, "True", "False") else f"{flag} {value}"


def as_label(name: str, value: str | None = None) -> str:
    """ParaView's spelling: `max_error` is "Max Error" in a panel, and so `MaxError` in scripts and states."""
    label = name.replace("_", " ").title()
    return label if value in (None, "True") else f"{label} off" if value == "False" else f'{label} "{value}"'


class OceanError(Exception):
    """Something that the user can mend; the message says how."""

    @property
    def settings(self) -> tuple[str, ...]:
        """The names of the settings that the message speaks of."""
        return tuple(dict.fromkeys(name for name, _ in _SETTING.findall(str(self))))


class FileError(OceanError):
    """A file is missing, unreadable, unsuitable or ambiguous, or an output cannot be written."""


class SettingError(OceanError, ValueError):
    """A setting is out of range, or does not suit the data."""


class RouteError(OceanError):
    """No safe path exists for these waypoints and limits. `place` is the lon and lat at fault, if one is."""

    def __init__(self, message: str, place: tuple[float, float] | None = None) -> None:
        super().__init__(message)
        self.place = place


class RenderError(OceanError):
    """Nothing can be drawn: there is no usable OpenGL, or a shader failed."""
