"""Which of a dataset's variables play which part in a log."""

import re
from collections import defaultdict

from vtk_ocean.readers.cf.log_names import meaning_in_cf
from vtk_ocean.readers.dataset import Dataset, Variable

Candidates = dict[str, list[Variable]]  # by role, the best first
OF_TRACKS = re.compile(r"(n_?)?(traj|particle|drifter|float|track)", re.IGNORECASE)  # a dimension


def role_of(variable: Variable) -> str:
    return meaning_in_cf(variable.name, variable.standard_name, variable.units).role


def candidates(dataset: Dataset) -> Candidates:
    """A value for each sample is better than one for each profile. After that, the name decides."""
    found = defaultdict(list)
    for variable in dataset.variables.values():
        role, rank, _ = meaning_in_cf(variable.name, variable.standard_name, variable.units)
        if role and variable.dims and not variable.name.upper().endswith(("_ADJUSTED", "_ERROR", "_QC")):
            size = -len(variable.dims), -max(variable.sizes.values())
            found[role].append(((*size, rank), variable))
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
