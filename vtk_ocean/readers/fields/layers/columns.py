"""Putting each column's wet layers in order, as the sampler takes them: top first, with no gaps."""

import numpy as np

from vtk_ocean.model.field import Levels

BELOW = 0.01  # m: a dry level must be deeper than the last wet one


def top_first(stored: Levels, levels: slice) -> Levels:
    """Some levels of whole columns that are in any order. The dry ones go to the seabed, and have no data."""
    depth = np.where(np.isfinite(stored.components[0]), stored.depth, np.nan).astype(np.float32)
    order = np.argsort(depth, axis=0, kind="stable")  # NaN comes last
    deepest = np.nan_to_num(np.fmax.reduce(depth))
    floor = stored.floor
    if floor is not None:  # NEMO gives thicknesses under its seabed too, so a dry level ends the water
        next_dry = np.fmin.reduce(np.where(stored.depth > deepest, stored.depth, np.nan))
        floor = np.where(next_dry < floor, (deepest + next_dry) / 2, floor).astype(np.float32)
    bottom = (deepest if floor is None else np.fmax(floor, deepest)).astype(np.float32) + BELOW
    depth, *components = (
        np.take_along_axis(values, order[levels], axis=0) for values in (depth, *stored.components)
    )
    for component in components:
        component[np.isnan(depth)] = np.nan
    return Levels(tuple(components), np.where(np.isnan(depth), bottom, depth), floor)
