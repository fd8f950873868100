"""A glider's fixes that have a dimension and a clock of their own, as rows among its samples."""

import numpy as np

from vtk_ocean.readers.cf.times import EPOCH
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.packing import PACKING
from vtk_ocean.readers.tracks import quantities
from vtk_ocean.readers.tracks.choice import candidates


def with_fixes_as_rows(dataset: Dataset) -> Dataset:
    """The dataset itself, unless its depths have no places along their dimension."""
    found = candidates(dataset)
    clocks = {time.dims: time for time in reversed(found["time"])}
    vertical = [each for role in ("depth", "pressure") for each in found[role] if each.dims in clocks]
    if any(len(each.dims) > 1 for role in ("lon", "depth", "pressure") for each in found[role]):
        return dataset
    fixes = [lon for lon in found["lon"] if lon.dims in clocks]
    if not vertical or all(lon.dims == vertical[0].dims for lon in fixes):
        return dataset
    placed = [lon.dims for lon in fixes if np.isfinite(lon.values()).any()]
    names_tracks = any(
        each.text("sample_dimension", "instance_dimension") for each in dataset.variables.values()
    )
    if not placed or {each.dims for each in vertical} & set(placed) or names_tracks:
        return dataset
    return _joined(dataset, clocks[vertical[0].dims], clocks[placed[0]])


def _joined(dataset: Dataset, samples: Variable, fixes: Variable) -> Dataset:
    """The samples' rows, then the fixes'. Each variable is empty in the others' rows."""
    count, more = (clock.sizes[clock.dims[0]] for clock in (samples, fixes))
    padding, sizes = {samples.dims: (0, more), fixes.dims: (count, 0)}, {samples.dims[0]: count + more}
    joined = Dataset(dataset.name, dataset.path, dataset.attrs, assumed=dataset.assumed)
    times, calendars = zip(
        *(quantities.seconds(each.values(), each) for each in (samples, fixes)), strict=True
    )
    clock = {"units": EPOCH, "calendar": calendars[0]} if calendars[0] else {"units": "s"}
    joined.add(samples.name, sizes, np.concatenate(times), clock | {"standard_name": "time"})
    others = {time.name for time in candidates(dataset)["time"]}
    for name, variable in dataset.variables.items():
        if name in dataset.texts and dataset.texts[name][0].keys() & {*samples.dims, *fixes.dims}:
            text, dims = dataset.read_text(name, keep=samples.dims + fixes.dims)
            if dims in padding:
                joined.add_text(name, sizes, np.pad(text, padding[dims], constant_values=""), variable.attrs)
        elif name in dataset.texts:
            joined.add_text(name, *dataset.texts[name], variable.attrs)
        elif variable.dims in padding and name not in others:
            attrs = {key: value for key, value in variable.attrs.items() if key not in PACKING}
            values = np.pad(variable.values(), padding[variable.dims], constant_values=np.nan)
            joined.add(name, sizes, values, attrs)
        elif not variable.long_dims and name not in others:
            joined.add(name, variable.sizes, variable.store, variable.attrs)
    return joined
