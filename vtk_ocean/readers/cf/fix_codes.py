"""What the columns that judge a log's positions are called, and what their words and codes mean.

    NMEA's RMC status and mode   A, D, P, R, F a fix; V, N none; E, M estimated
    NMEA's GGA quality           0 none; 1 to 5 and 9 a fix; 6, 7 estimated
    MAVLink's, u-blox's types    0, 1 none; 2 and 3 a fix in two and three dimensions, and higher ones better
    Slocum's m_gps_status        0 a fix; all others none
    Argos' location classes      Z (or -9) failed; 3, 2, 1, 0, A, B tell the accuracy

So 0 and 1 mean opposite things to different makers, and a number counts only where the name tells its table.
"""

import re
from collections.abc import Collection
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from vtk_ocean.readers.cf.flags import BAD


class Verdict(IntEnum):
    """Where two columns disagree, the higher counts."""

    SILENT = 0
    FIX = 1
    ESTIMATED = 2
    VOID = 3


class StatusName(NamedTuple):
    subject: str  # "receiver", "position", or "" for a bare name such as `status`
    kind: str  # a key of _KINDS


RECEIVER = re.compile("gps|gnss", re.IGNORECASE)
_SUBJECTS = {
    "receiver": r"(?:(?:nmea|gp|gn)?(?:rmc|gga|gll)|nmea|d?gps|gnss)\d?(?:fix|pos|position|data)?|fix",
    "position": r"position|pos|location|loc|argos|nav(?:igation)?(?=(?:in)?valid|ok)",
}
OF_THE_SOURCE = ("reckoned", "argos", "accuracy", "source")  # the kinds that tell what a place is from
_KINDS = {  # in lower case, with no spaces or underscores; % is the subject
    "slocum": r"mgpsstatus",
    "reckoned": r"(?:is)?deadreckon(?:ing|ed)?(?:flag)?",
    "argos": r"(?:argos)?(?:lc|loc(?:ation)?class)|argos(?:class|quality)",
    "accuracy": r"positionaccuracy",  # Argos' classes in Argo's files, and metres in others
    "invalid": r"(?:is)?%(?:invalid|bad|void|lost)|(?:is)?(?:invalid|bad|no)%",
    "valid": r"(?:is|has)?%(?:is)?(?:valid|validity|ok|good|lock|locked|fixed)(?:flag)?"
    r"|(?:is|has)?(?:valid|good)%|has%",
    "quality": r"%qual(?:ity)?(?:ind|indicator|code)?",
    "source": r"(?:position|pos|location|loc|fix|nav)(?:source|method)|(?:location|loc)type",
    "type": r"%(?:type|mode)(?:indicator)?|(?:(?:d?gps|gnss)\d?)?fix",
    "status": r"%(?:status|state)(?:code|flag)?\d?",
    "qc": r"(?:gps|gnss|fix)qc(?:flag)?",
    "flag": r"(?:gps|gnss|fix)(?:quality)?flag|pos(?:ition)?lock(?:ed)?",  # that may be an autopilot's
}
_OTHER_SOURCE = re.compile("usbl|lbl|argos|iridium")  # of a fix than the receiver
_VOID = re.compile(
    r"v|void|none|off|lost|searching|acquiring|waiting|stale|old|last|error|timeout|denied|nofix|novalid"
    r"|(un|in)(available|active|fixed|locked)"
)
_ESTIMATED = re.compile(r"e|m|dr|ins|dvl|(dead)?reckon\w*|estimated|interpolated|inertial|manual")
_FIX = re.compile(
    r"[adprf]|ok|good|valid|active|available|acquired|signal|position|fix(ed)?|lock(ed)?|[23]d(fix)?|d?gps|gnss"
    rf"|rtk|float|pps|sps|sbas|single|autonomous|differential|{_OTHER_SOURCE.pattern}|probably|data|type|status"
)
_YES, _NO = ("1", "y", "yes", "t", "true"), ("0", "n", "no", "f", "false")
_GGA = dict.fromkeys("123459", Verdict.FIX) | dict.fromkeys("67", Verdict.ESTIMATED) | {"0": Verdict.VOID}
_TYPES = dict.fromkeys("2345678", Verdict.FIX) | dict.fromkeys("01", Verdict.VOID)
_ARGO = dict.fromkeys("12", Verdict.FIX) | dict.fromkeys("34", Verdict.VOID) | {"8": Verdict.ESTIMATED}


@lru_cache(maxsize=4096)
def status_name(name: str) -> StatusName | None:
    """What a column judges, if it may be the positions."""
    name = re.sub(r"^(gps|gnss)\w*(?=\.)", r"\1", name.lower())  # MAVLink's GPS_RAW_INT.fix_type
    letters = re.sub(r"[\W_]", "", name)
    for subject, spelling in (*_SUBJECTS.items(), ("", "")):
        for kind, pattern in _KINDS.items():
            if re.fullmatch(pattern.replace("%", f"(?:{spelling})"), letters):
                return StatusName("position" if kind in OF_THE_SOURCE else subject, kind)
    return None


def is_fix_status(name: str) -> bool:
    """Whether a column's name alone says so."""
    return bool((found := status_name(name)) and found.subject)


def verdicts(name: StatusName, words: Collection[str]) -> dict[str, Verdict]:
    """Of those of a column's distinct words and codes, in lower case, that are understood."""
    if name.kind == "argos" or (name.kind == "quality" and {"z", "b"} & set(words)):
        classes = dict.fromkeys("3210ab", Verdict.FIX) | dict.fromkeys(("z", "-9"), Verdict.VOID)
        return {word: classes.get(word.rpartition(" ")[2], Verdict.SILENT) for word in words}
    if name.kind == "accuracy":
        return {word: Verdict.VOID if word == "z" else Verdict.SILENT for word in words}
    if name.kind == "reckoned":
        yes = [word for word in words if word in _YES or _of_word(word) == Verdict.ESTIMATED]
        return {word: Verdict.ESTIMATED if word in yes else Verdict.SILENT for word in words}
    if name.subject == "position" and "off" in words:  # it may be an autopilot's
        return {"": Verdict.SILENT}
    if name.kind == "source":
        return {word: _of_source(word) for word in words}
    table = _table(name, words)
    found = {word: table.get(word, _of_word(word)) for word in words}
    return {word: verdict for word, verdict in found.items() if verdict is not None}


def _table(name: StatusName, words: Collection[str]) -> dict[str, Verdict]:
    numbers = [word for word in words if re.fullmatch(r"-?\d+", word)]
    table = {"": Verdict.SILENT} | ({"none": Verdict.SILENT} if numbers or name.kind == "flag" else {})
    if name.kind == "slocum":
        return table | dict.fromkeys(numbers, Verdict.VOID) | {"0": Verdict.FIX}
    if name.kind == "qc":
        return table | dict.fromkeys("059", Verdict.SILENT) | _ARGO
    if name.kind in ("valid", "invalid"):
        good, bad = (_YES, _NO) if name.kind == "valid" else (_NO, _YES)
        return table | dict.fromkeys(good, Verdict.FIX) | dict.fromkeys(bad, Verdict.VOID)
    if name.kind != "flag" and not set(words) & set("adpr"):  # among NMEA's letters, F is a fix
        table |= dict.fromkeys(_YES[1:], Verdict.FIX) | dict.fromkeys(_NO[1:], Verdict.VOID)
    if name.subject != "receiver" or name.kind == "flag" or any(int(number) > 9 for number in numbers):
        return table
    table |= dict.fromkeys(("-1", "-2"), Verdict.VOID)  # as in ROS, and a fix to nobody
    is_like_ros = name.kind == "type" and "-1" in numbers and set(numbers) <= {"-1", "0", "1", "2"}
    if name.kind == "status" or is_like_ros:  # there, 0 is a fix
        return table
    if name.kind == "quality" or set(numbers) <= {"0", "1"}:
        return table | _GGA
    if "3" in words:  # in GGA, that is for military receivers
        return table | _TYPES
    return table | dict(_GGA.items() & _TYPES.items())  # writers call either table a type


def _of_source(text: str) -> Verdict:
    """Where the source is the receiver, its own status decides. A single letter may stand for anything."""
    verdict = _of_word(text) if len(text) > 1 else None
    is_receivers = verdict == Verdict.FIX and not _OTHER_SOURCE.search(text)
    return Verdict.SILENT if verdict is None or is_receivers else verdict


def _of_word(text: str) -> Verdict | None:
    """A fix only if every word of it speaks of one."""
    if " or " in text:
        either = set(map(_of_word, text.split(" or ")))
        return either.pop() if len(either) == 1 else None
    words = [word for word in text.split() if word not in ("no", "not")]
    is_fix = bool(words) and all(map(_FIX.fullmatch, words))
    if len(words) < len(text.split()):
        return Verdict.VOID if is_fix else None
    if text == "n" or any(map(_VOID.fullmatch, words)) or BAD.search(text):
        return Verdict.VOID
    return Verdict.ESTIMATED if any(map(_ESTIMATED.fullmatch, words)) else Verdict.FIX if is_fix else None
