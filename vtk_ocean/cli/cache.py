"""`vtk-ocean cache`: the overviews and tiles that are kept of large files."""

from typing import Literal


def cache(action: Literal["show", "clear"] = "show", /) -> None:
    """Show or clear the cached overviews and tiles of large seabeds. VTK_OCEAN_CACHE moves them.

    Parameters
    ----------
    action
        Say where they are and how much room they take, or remove them.
    """
    from vtk_ocean.readers.bathymetry.cache import cache_folder, cached_overviews, cached_tiles, clear_cache

    found = {"overview": cached_overviews(), "tile": cached_tiles()}
    size = sum(path.stat().st_size for paths in found.values() for path in paths)
    counts = (f"{len(paths):,} {name}{'s' * (len(paths) != 1)}" for name, paths in found.items())
    amount = f"{' and '.join(counts)} ({size / 1e6:,.0f} MB)"
    if action == "clear":
        clear_cache()
    print(f"Removed {amount} from {cache_folder()}" if action == "clear" else f"{amount} in {cache_folder()}")
