"""Which rows make which track, what each is called and how it ended, and what kind of vehicle it is."""

import re
from pathlib import Path

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.model.track import Kind, Platform
from vtk_ocean.readers.cf.flags import named_values
from vtk_ocean.readers.cf.log_names import meaning
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.tracks.choice import AXES, OF_TRACKS, Candidates
from vtk_ocean.readers.tracks.layout import Rows
from vtk_ocean.support.arrays import Ints

PLATFORMS: dict[Platform, str] = {
    "glider": r"glider|slocum|spray|seaexplorer",
    "auv": r"auv|remus|autosub|\brov\b",
    "float": r"argo(?!s)|float|drift|buoy",
}
FATES = {"active": "adrift", "stranded": "aground", "missing_data": "no-data", "no_data": "no-data"}
_FILL = re.compile(r"-[\d.]+|9+|0+")
_MODELS = re.compile(r"opendrift|parcels|ladim|gnome|oceantracker", re.IGNORECASE)


def kind_of(dataset: Dataset) -> Kind:
    if "flat" in dataset.text("parcels_mesh", "parcels_grid_mesh").lower():
        raise FileError(f"{dataset.name} is on Parcels' flat mesh, so its metres have no place on Earth.")
    made_by = " ".join([*dataset.attrs, dataset.text("source"), dataset.text("title")])
    return "drift" if _MODELS.search(made_by) or dataset.named("fate", "particle_count") else "log"


def platform_of(rows: Rows) -> Platform | None:
    dataset = rows.dataset
    said = [dataset.text(name) for name in ("platform_type", "platform", "source", "title", "conventions")]
    for variable in filter(None, map(dataset.named, ("platform_type", "platform_model", "platform"))):
        texts = rows.texts(variable.name)
        said += [variable.long_name.replace("float", ""), str(texts[0].flat[0]) if texts else ""]
    # The Glider DAC numbers its profiles, and Slocums and SeaExplorers have names of their own.
    said += ["glider"] * bool(dataset.named("profile_id", "m_present_time", "navstate"))
    said.append(Path(dataset.name).stem)
    return next(
        (kind for text in said for kind, words in PLATFORMS.items() if re.search(words, text.lower())), None
    )


def identities(rows: Rows, found: Candidates) -> tuple[Ints, list[str], str]:
    """Each row's track, the tracks' names, and the variable that they come from."""
    lon, time, dataset = found["lon"][0], found["time"][0], rows.dataset
    naming = sorted(filter(_names_tracks, dataset.variables.values()), key=_rank)
    for variable in naming:
        if (stored := rows.stored(variable)) is not None:
            values, firsts, index = np.unique(stored[0], return_index=True, return_inverse=True)
            order = np.argsort(firsts) if values.dtype.kind == "U" else np.arange(len(values))
            codes = rows.spread(np.argsort(order)[index].reshape(stored[0].shape), stored[1])
            names = [_as_name(value) for value in values[order].tolist()]
            is_stated = variable.text("cf_role") or dataset.named("fate")
            counts_rows = len(names) == len(rows) > 1 and not is_stated
            may_yield = variable.name.lower() == "id" and variable is not naming[-1]  # to a WMO number
            counts_profiles = may_yield and _never_moves(codes, rows, found)
            is_shared = len(names) < stored[0].size and _is_by_track(stored[1], lon, time)  # as WMO 0 is
            if any(names) and not (counts_rows or counts_profiles or is_shared):
                return codes, _or_platforms(names, dataset), variable.name
    is_ragged = [dim for dim in rows.index if dim not in rows.sizes and dim not in time.dims + lon.dims]
    beside_time = [dim for dim in lon.dims if dim not in time.dims] or list(lon.dims[:-1])
    if dims := is_ragged or beside_time:
        return rows.index[dims[0]], list(map(str, range(rows.index[dims[0]].max(initial=0) + 1))), ""
    name = dataset.text("deployment_code", "platform_code", "deployment_name", "platform_id")
    return np.zeros(len(rows), int), [name], ""


def _never_moves(codes: Ints, rows: Rows, found: Candidates) -> bool:
    """Whether a name is that of a profile or a station, which has one place."""
    places = [rows.numbers(found[role][0]) for role in AXES]
    _, firsts, index = np.unique(codes, return_index=True, return_inverse=True)
    return len(firsts) > 1 and all(
        np.array_equal(each, each[firsts][index], equal_nan=True) for each in places
    )


def _is_by_track(dims: tuple[str, ...], lon: Variable, time: Variable) -> bool:
    """Whether these dimensions count tracks. One that the places and the times have alone counts samples."""
    return all(map(OF_TRACKS.match, dims)) and not dims == lon.dims == time.dims


def _or_platforms(names: list[str], dataset: Dataset) -> list[str]:
    """The first format of the Glider DAC calls every trajectory 1, and names the glider elsewhere."""
    platform = dataset.named("platform")
    is_unnamed = len(names) == 1 and _is_a_count(names[0])
    return [platform.text("id")] if is_unnamed and platform and platform.text("id") else names


def own_names(names: list[str]) -> set[str]:
    """Those that mean the same vehicle in another file. Numbers that run on from a count are counts too."""
    counted = {int(name) for name in names if _is_a_count(name)}
    for number in sorted(int(name) for name in names if name.isdecimal() and len(name) < 10):
        if number - 1 in counted:
            counted.add(number)
    counts = set(map(str, counted))
    return {name for name in names if not (_is_a_count(name) or name in counts or _FILL.fullmatch(name))}


def _is_a_count(name: str) -> bool:
    """Whether it only numbers the tracks of one file. A WMO number is longer."""
    return name.isdecimal() and len(name) < 5


def fates_of(rows: Rows) -> tuple[Ints, list[str | None]] | None:
    """Each row's state as a number, and the fate of a particle that ends in each state."""
    variable = rows.dataset.named("fate", "status")
    if variable is None or (distinct := rows.distinct(variable)) is None:
        return None
    values, codes = distinct
    table = named_values(variable)
    words = [value if isinstance(value, str) else table.get(value, "") for value in values.tolist()]
    return codes, [FATES.get(word, word) or None for word in words]


def _names_tracks(variable: Variable) -> bool:
    return variable.text("cf_role") == "trajectory_id" or meaning(variable.name).role == "id"


def _rank(variable: Variable) -> tuple[bool, int]:
    return variable.text("cf_role") != "trajectory_id", meaning(variable.name).rank


def _as_name(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}" if np.isfinite(value) else ""
