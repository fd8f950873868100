"""FESOM, HYCOM and NEMO."""

from functools import partial

import numpy as np

from vtk_ocean.readers.dataset import Dataset, Selection, Variable
from vtk_ocean.readers.dialects.derived import derive, label, spread
from vtk_ocean.support.arrays import Floats


def fesom(dataset: Dataset) -> None:
    """It writes exactly 0 under its seabed, whose height is in metres."""
    for name in ("zbar_n_bottom", "zbar_e_bottom"):
        label(dataset.named(name), units="m", positive="up")
    if dataset.text("fesom_model"):
        for variable in dataset.variables.values():
            if "nz1" in variable.sizes and {"elem", "nod2"} & variable.sizes.keys():
                variable.attrs.setdefault("missing_value", 0.0)


def hycom(dataset: Dataset) -> None:
    """Its archives may keep a current in two parts: its mean over depth, and what each layer adds to that."""
    for half in "uv":
        part = dataset.named(f"{half}_baroclinic_velocity", f"{half}_bcl")
        mean = dataset.named(f"{half}_barotropic_velocity")
        if part and mean and part.spans(mean.sizes) and part.units == mean.units:
            whole = part.standard_name.removeprefix("baroclinic_")
            if whole == mean.standard_name.removeprefix("barotropic_"):  # they point the same way
                attrs = {"standard_name": whole, "units": part.units, "coordinates": part.text("coordinates")}
                attrs["long_name"] = f"{half} current, as the sum of its two parts"
                derive(dataset, f"{half}_total", part.sizes, partial(_sum, part, mean), **attrs)


def _sum(first: Variable, second: Variable, at: Selection) -> Floats:
    return spread(first, at) + spread(second, at)


def nemo(dataset: Dataset) -> None:
    """A `mesh_mask` or a `domain_cfg` gives its seabed as a count of levels, and the thickness of each."""
    if dataset.named("glamt"):
        label(dataset.named("bathy_metry", "bathy_meter"), units="m", positive="down")
    x, count = dataset.named("glamt"), dataset.named("bottom_level", "mbathy", "tmask")
    thicknesses = list(filter(None, map(dataset.named, ("e3t_0", "e3t", "e3t_1d"))))
    if not (x and count and thicknesses) or dataset.named("bathy_metry", "bathy_meter", "bathymetry"):
        return
    thickness = max(thicknesses, key=lambda variable: len(variable.long_dims))
    sizes = dict(list(x.sizes.items())[-2:])
    level_dims = [dim for dim in thickness.long_dims if dim not in sizes]
    if len(level_dims) == 1 and count.spans(sizes):
        last = None if thickness.spans(sizes) else dataset.named("e3t_ps")
        rule = partial(_nemo_depth, thickness, level_dims[0], count, last)
        described = f"bottom depth, from {thickness.name} and {count.name}"
        derive(dataset, "model_bottom_depth", sizes, rule, units="m", positive="down", long_name=described)


def _nemo_depth(
    thickness: Variable, dim: str, count: Variable, last: Variable | None, at: Selection
) -> Floats:
    """The thicknesses down to the last wet level. `last` is that level's, where the file keeps it apart."""
    levels = range(thickness.sizes[dim])
    wet = np.nan_to_num(count.read(at))
    if dim in count.sizes:  # a mask, whose top levels are dry under an ice shelf
        for level in levels:
            wet[count.read({**at, dim: level}) > 0] = level + 1
    depth = np.zeros(wet.shape)
    for level in levels[: int(wet.max())]:
        layer = thickness.read({**at, dim: level}, np.float64)
        if last is not None:
            layer = np.where(wet == level + 1, last.read(at), layer)
        depth += np.where(level < wet, layer, 0)
    return depth
