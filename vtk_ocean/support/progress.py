"""The progress bar of long jobs."""

from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], doing: str, total: int | None = None) -> Iterable[Item]:
    """The items, with a bar on standard error while they last, if that is a terminal or a notebook."""
    from rich.console import Console  # slow to import
    from rich.progress import track

    console = Console(stderr=True)
    shown = console.is_terminal or console.is_jupyter
    return track(items, doing, total, console=console, transient=True, disable=not shown)
