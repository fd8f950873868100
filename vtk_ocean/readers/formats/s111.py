"""The IHO's S-111: surface currents."""

from datetime import UTC, datetime
from typing import Any

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf.times import EPOCH
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.inputs import Input, hdf5
from vtk_ocean.readers.formats.s100 import Instance, code_of, grids_of, text_of
from vtk_ocean.readers.packing import number
from vtk_ocean.support.arrays import Floats

SEA_FLOOR = 47  # among the vertical datums


def open_s111(file: Input) -> Dataset:
    dataset = file.dataset({})
    with hdf5(file.place) as root:
        depth = np.array([_current_depth(root, file.name)])
        dataset.add("level", {"level": 1}, depth, {"units": "m", "positive": "down", "axis": "Z"})
        for grid in grids_of(dataset, root, "SurfaceCurrent"):
            time, seconds = f"time{grid.suffix}", _times(grid)
            dataset.add(time, {time: len(seconds)}, seconds, {"units": EPOCH})
            for member, units, standard_name in (
                ("surfaceCurrentSpeed", "knots", "sea_water_speed"),
                ("surfaceCurrentDirection", "degree", "sea_water_velocity_to_direction"),
            ):
                attrs = {
                    "units": units,
                    "_FillValue": -9999.0,
                    "standard_name": standard_name,
                    "valid_min": 0.0,
                }
                grid.add(file.place, member, member, attrs, {time: len(seconds), "level": 1})
    return dataset


def _current_depth(root: Any, name: str) -> float:
    """Metres below the surface; for the mean of a layer, its middle. Edition 1.2 renumbered the kinds."""
    kind, distance = code_of(root, "depthTypeIndex"), abs(number(root.attrs.get("surfaceCurrentDepth"), 0.0))
    if "horizontalCRS" in root.attrs:
        is_mean = kind == 2
        from_bed = code_of(root, "verticalCoordinateBase") == 3 or code_of(root, "verticalDatum") == SEA_FLOOR
    else:
        is_mean, from_bed = kind == 1, kind == 4
    if from_bed and not is_mean:
        raise FileError(
            f"{name} holds the current {distance:g} m above the seabed, at depths it does not give."
        )
    return distance / 2 if is_mean else distance


def _times(grid: Instance) -> Floats:
    """Seconds since 1970. Where the groups repeat a time, the grid's own first, last and step may agree."""
    name = grid.dataset.name
    seconds = np.array([_seconds(step, "timePoint", name) for step in grid.steps])
    if len(set(seconds)) == len(seconds):
        return seconds
    first, last = (_seconds(grid.group, f"dateTimeOf{end}Record", name) for end in ("First", "Last"))
    seconds = first + code_of(grid.group, "timeRecordInterval") * np.arange(len(seconds))
    if not first < last == seconds[-1]:
        raise FileError(f"{name} gives several groups one timePoint. Ask its producer for a mended file.")
    grid.dataset.assumed.append(
        f"{name} gives several groups one timePoint, so their times are counted from dateTimeOfFirstRecord."
    )
    return seconds


def _seconds(group: Any, attribute: str, name: str) -> float:
    text = text_of(group, attribute)
    try:
        time = datetime.fromisoformat(text)
    except ValueError as error:
        raise FileError(
            f"{name} has the {attribute} {text!r} in {group.name}, which is no ISO date."
        ) from error
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()
