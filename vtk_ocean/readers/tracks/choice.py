"""Which of a dataset's variables play which part in a log."""

import re
from collections import defaultdict

from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.log_names import Meaning, meaning_in_cf
from vtk_ocean.readers.cf.vertical import counts_from_bed
from vtk_ocean.readers.dataset import Dataset, Variable

Candidates = dict[str, list[Variable]]  # by role, the best first
AXES = ("lon", "lat")
OF_TRACKS = re.compile(r"(n_?)?(traj|particle|drifter|float|track)", re.IGNORECASE)  # a dimension


_OF_THE_BED = re.compile(r"bottom|sea.?(floor|bed)|bathymetr")


def role_of(variable: Variable) -> str:
    return _meaning(variable).role


def _meaning(variable: Variable) -> Meaning:
    """A label may show that a depth or a height is not the vehicle's below the surface."""
    found = meaning_in_cf(variable.name, variable.standard_name, variable.units)
    if not found.role and variable.text("axis").lower() == "z" and units.factor(variable.units, "m"):
        found = Meaning("depth" if variable.text("positive").lower() == "down" else "height", 200)
    if found.role in ("depth", "height") and variable.standard_name != "depth":
        if counts_from_bed(variable):
            return found._replace(role="altitude")
        if _OF_THE_BED.search(variable.long_name):
            return Meaning()
    return found


def candidates(dataset: Dataset) -> Candidates:
    """A value for each sample is better than one for each profile. After that, the name decides."""
    found = defaultdict(list)
    for variable in dataset.variables.values():
        role, rank, _ = _meaning(variable)
        if role and variable.dims and not variable.name.upper().endswith(("_ADJUSTED", "_ERROR", "_QC")):
            size = -len(variable.dims), -max(variable.sizes.values())
            found[role].append(((*size, rank), variable))
    for role in found.keys() & AXES:  # the Glider DAC's, for a profile whose samples have none
        if (coarse := dataset.named(f"profile_{role}")) is not None and not coarse.dims:
            found[role].append(((0, 0, 0), coarse))
    if not found.keys() & {"depth", "height", "pressure"}:
        fixed = [variable for variable in dataset.variables.values() if role_of(variable) == "depth"]
        found["depth"] = [((0, 0, 0), variable) for variable in fixed if len(fixed) == 1]  # as a drogue's
    return defaultdict(
        list,
        {
            role: [pair[1] for pair in sorted(pairs, key=lambda pair: pair[0])]
            for role, pairs in found.items()
        },
    )


def is_log(dataset: Dataset) -> bool:
    """Whether its places change with its times. Only its dimensions and attributes are looked at."""
    found, feature = candidates(dataset), dataset.text("featuretype", "feature_type").lower()
    if not (found["lon"] and found["lat"] and found["time"]) or feature.startswith(("timeseries", "grid")):
        return False
    lon, lat = found["lon"][0], found["lat"][0]
    if lon.sizes != lat.sizes:
        return False
    if feature.startswith(("trajectory", "profile")) or dataset.named("particle_count"):
        return True
    is_along_time = any(time.long_dims and lon.spans(time.sizes) for time in found["time"])
    return is_along_time and (len(lon.long_dims) == 1 or any(map(OF_TRACKS.match, lon.dims)))
