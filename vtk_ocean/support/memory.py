"""Giving freed memory back to the system."""

import ctypes
import mmap
import sys
from pathlib import Path

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None
_TIGHT = 0.7  # of the budget


def release_free_memory(gigabytes: float) -> None:
    """Near a budget. glibc keeps what was freed, and a frame or a thread that cannot reuse it takes more."""
    if _TRIM is not None:
        resident = int(Path("/proc/self/statm").read_bytes().split()[1]) * mmap.PAGESIZE
        if resident > _TIGHT * gigabytes * 1e9:
            _TRIM(0)
