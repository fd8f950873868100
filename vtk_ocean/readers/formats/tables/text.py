"""What logs and soundings have in common as text: an encoding, lines, and comments."""

import re

from charset_normalizer import from_bytes

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]  # the first that fits
# Neither a spreadsheet's error, such as #REF!, nor a first cell that starts with * or >.
COMMENT = re.compile(r'\s*"?(#(?!N/A|[A-Z/0]+[!?])|%|//|[>!*]+(\s|[^,;\t|]*$))')


def first_lines(start: bytes, is_whole: bool) -> tuple[str, list[str]]:
    """The encoding and the whole lines of a file's first bytes. There are no lines if it is no text."""
    if not is_whole:  # it must not end inside a letter, which takes up to four bytes
        end = max(start.rfind(b"\n"), start.rfind(b"\r"))
        start = start[: end // 4 * 4 if b"\0" in start else end]
    encoding, text = decoded(start)
    return encoding, re.split(r"\r\n?|\n", text) if encoding else []


def decoded(content: bytes) -> tuple[str, str]:
    """The encoding and the text. Both are empty if it is no text."""
    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=float("inf"))
    reading = min(readings, key=lambda each: ENCODINGS.index(each.encoding), default=None)
    return ("", "") if reading is None else (reading.encoding, str(reading))
