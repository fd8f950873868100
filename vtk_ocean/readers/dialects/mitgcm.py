"""MITgcm, as its package mnc writes it, or as xmitgcm does."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from vtk_ocean.readers.dataset import Dataset, Selection, Variable
from vtk_ocean.readers.dialects.derived import derive, gathered, label
from vtk_ocean.support.arrays import Floats

LEVEL_AXES = {"m": "Z", "l": "Zl", "u": "Zu"}  # by the letter in a dimension such as Zmd000050


def grid(dataset: Dataset) -> None:
    """Its angle is a cosine and a sine, its seabed a thickness of fluid, and its mask a cell's open share."""
    cosine, sine = dataset.named("CS", "AngleCS"), dataset.named("SN", "AngleSN")
    if cosine and sine and cosine.sizes == sine.sizes and dataset.named("angle") is None:
        derive(dataset, "angle", cosine.sizes, partial(_angle, cosine, sine), units="radians")
    if not ({"XC", "YC"} <= dataset.variables.keys() and dataset.named("hFacC", "R_low", "rA")):
        return
    if (axis := dataset.named("X")) and axis.units == "meters":  # they are labelled degrees on any grid
        for name in ("XC", "YC", "XG", "YG"):
            label(dataset.named(name), units="m")
    bed = {"standard_name": "model_sea_floor_depth", "long_name": "depth", "units": "m", "positive": "down"}
    if base := dataset.named("R_low"):  # which holds under an ice shelf too
        derive(dataset, "model_bottom_depth", base.sizes, partial(_negated, base), **bed)
    else:
        label(dataset.named("Depth"), **bed)
    if (share := dataset.named("hFacC")) and dataset.named("maskC") is None:
        derive(dataset, "maskC", share.sizes, partial(_is_open, share))


def _angle(cosine: Variable, sine: Variable, at: Selection) -> Floats:
    return np.arctan2(sine.read(at), cosine.read(at))


def _negated(variable: Variable, at: Selection) -> Floats:
    return 0 - variable.read(at)


def _is_open(share: Variable, at: Selection) -> Floats:
    return np.ceil(share.read(at))


def diagnostics(datasets: Sequence[Dataset]) -> None:
    """A file of diagnostics numbers its levels from 1, and their depths are in the grid file."""
    for dataset in datasets:
        if (numbers := dataset.variables.get("diag_levels")) is None:
            continue
        dims = {dim: size for variable in dataset.variables.values() for dim, size in variable.sizes.items()}
        for dim, size in dims.items():
            if (kind := re.fullmatch(r"Z([mlu])d\d+", dim)) and list(numbers.sizes.values()) == [size]:
                axes = (other.variables.get(LEVEL_AXES[kind[1]]) for other in datasets)
                if axis := next(filter(None, axes), None):
                    levels = gathered(axis, numbers, first=1)
                    dataset.add(dim, {dim: size}, levels, {"units": axis.units, "axis": "Z"})
