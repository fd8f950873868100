"""Where the fields of a GRIB file lie, from their headers alone.

    edition 1   GRIB | product | grid? | bitmap? | data | 7777
    edition 2   GRIB | 1 | 2? | 3 grid | 4 product | 5 packing | 6 bitmap | 7 data | 7777

Each section starts with its length. In edition 2, a message may repeat them from 2, 3 or 4 for more fields.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vtk_ocean.readers.formats.http import RangeFile
from vtk_ocean.readers.formats.inputs import Place, opened_at

Span = tuple[int, int]  # the first byte, and how many
LONGEST_HEADING = 1024  # bytes before a message, such as a bulletin's
END = b"7777"
HAS_GRID, HAS_BITMAP = 0x80, 0x40  # flags of edition 1
SAME_BITMAP = 254  # as the field before


@dataclass(frozen=True)
class StoredField:
    place: Place
    header: bytes  # the message up to its bitmap
    rest: tuple[Span, ...]

    def message(self) -> bytes:
        """A message of this field alone. On a server, only now are its values fetched."""
        with _opened(self.place) as file:
            whole = self.header + b"".join(_read(file, *span) for span in self.rest)
        return whole + END if whole[7] == 1 else _ended(whole)

    def without_data(self) -> bytes:
        """A message with the same keys, but no bitmap and no values."""
        if self.header[7] == 2:
            return _ended(self.header + bytes([0, 0, 0, 6, 6, 255, 0, 0, 0, 5, 7]))
        message = bytearray(self.header + (12).to_bytes(3) + bytes(9) + END)
        message[4:7], message[15] = len(message).to_bytes(3), message[15] & ~HAS_BITMAP
        return bytes(message)


def _ended(sections: bytes) -> bytes:
    return sections[:8] + (len(sections) + len(END)).to_bytes(8) + sections[16:] + END


def stored_fields(place: Place) -> list[StoredField]:
    """A damaged file raises a ValueError."""
    fields: list[StoredField] = []
    with _opened(place) as file:
        size, at = file.seek(0, 2), 0
        while at < size:
            window = _read(file, at, min(LONGEST_HEADING, size - at))
            if (found := window.find(b"GRIB")) < 0:
                at += LONGEST_HEADING - 3
                continue
            at += found
            walk = {1: _edition_1, 2: _edition_2}.get(_number(file, at + 7, 1))
            parts = list(walk(file, at)) if walk else []
            at = sum(parts[-1][1][-1]) if parts else size
            if _read(file, at, 4) != END:
                raise ValueError("a message does not end where it says")
            fields += (StoredField(place, *part) for part in parts)
    return fields


def _edition_1(file: Any, start: int) -> Iterator[tuple[bytes, tuple[Span, ...]]]:
    length, has = _number(file, start + 4, 3), _number(file, start + 15, 1)
    size = 8 + _number(file, start + 8, 3)
    size += _number(file, start + size, 3) if has & HAS_GRID else 0
    if length & 0x800000:  # ECMWF counts a long message in 120 bytes, and the excess in its data's length
        bitmap = _number(file, start + size, 3) if has & HAS_BITMAP else 0
        if (excess := _number(file, start + size + bitmap, 3)) < 120:
            length = (length & 0x7FFFFF) * 120 - excess + 4
    yield _read(file, start, size), ((start + size, length - size - 4),)


def _edition_2(file: Any, start: int) -> Iterator[tuple[bytes, tuple[Span, ...]]]:
    headers, bitmap = {0: _read(file, start, 16)}, (0, 0)
    at, end = start + 16, start + _number(file, start + 8, 8) - 4
    while at < end:
        length, section = _number(file, at, 4), _number(file, at + 4, 1)
        if length < 5 or at + length > end or not 1 <= section <= 7:
            raise ValueError("a section does not fit its message")
        if section < 6:
            headers[section] = _read(file, at, length)
        elif section == 7:
            yield b"".join(headers[number] for number in sorted(headers)), (bitmap, (at, length))
        elif _number(file, at + 5, 1) != SAME_BITMAP:
            bitmap = at, length
        at += length


def _number(file: Any, at: int, size: int) -> int:
    return int.from_bytes(_read(file, at, size))


def _read(file: Any, at: int, size: int) -> bytes:
    file.seek(at)
    if len(stored := file.read(max(size, 0))) != size:
        raise ValueError("it ends inside a message")
    return bytes(stored)


def _opened(place: Place) -> Any:
    def opener(stack: ExitStack) -> Any:
        return stack.enter_context(place.open("rb")) if isinstance(place, Path) else RangeFile(place)

    return opened_at(place, opener)
