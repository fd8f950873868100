"""Reading a small file of places, so that each fault is reported with the file's name and its line."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.route.formats.values import Unreadable

MAX_BYTES = 64 * 2**20


@contextmanager
def content_of(path: Path, what: str) -> Iterator[bytes]:
    """A file's bytes. What the block finds wrong with them becomes a FileError that names the file."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise Unreadable(f"it is larger than the limit of {MAX_BYTES // 2**20} MB. Give fewer points.")
        if not content.strip():
            raise Unreadable("it is empty. Save it again.")
        if content.startswith(b"PK\x03\x04"):
            raise Unreadable("it is a zipped file, such as a workbook or a KMZ. Save it as CSV or KML.")
        yield content
    except OSError as error:
        raise FileError(f"Cannot read the {what} {path}: {error.strerror}. Check the name.") from error
    except (Unreadable, SettingError) as error:
        raise FileError(f"Cannot read the {what} {path}: {error}") from error


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place in the file, such as "line 3", before what the block finds wrong. It names no flag."""
    try:
        yield
    except (Unreadable, SettingError) as error:
        raise Unreadable(f"{where}: {str(error).replace('`', '')}") from error
