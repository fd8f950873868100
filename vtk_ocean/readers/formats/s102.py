"""The IHO's S-102: bathymetry."""

from typing import Any

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.inputs import Input, hdf5
from vtk_ocean.readers.formats.s100 import code_of, grids_of, text_of

DEPTH_AXIS, HEIGHT_AXIS = 6498, 6499  # EPSG's coordinate systems, in metres
DATUMS = {  # the common ones of S-100's table of vertical and sounding datums
    1: "mean low water springs",
    3: "mean sea level",
    5: "mean low water",
    10: "approximate lowest astronomical tide",
    12: "mean lower low water",
    13: "low water",
    16: "mean high water",
    23: "lowest astronomical tide",
    24: "a local datum",
    25: "International Great Lakes Datum 1985",
    26: "mean water level",
    27: "lower low water large tide",
    44: "Baltic Sea Chart Datum 2000",
    46: "International Great Lakes Datum 2020",
    49: "hydrographic zero",
}


def open_s102(file: Input) -> Dataset:
    """A file has a grid for each of its vertical datums, mostly one."""
    dataset = file.dataset({})
    with hdf5(file.place) as root:
        positive = {DEPTH_AXIS: "down", HEIGHT_AXIS: "up"}.get(code_of(root, "verticalCS", DEPTH_AXIS))
        if positive is None:
            raise FileError(
                f"{file.name} has the verticalCS {code_of(root, 'verticalCS')}, which S-102 lacks."
            )
        is_of_2018 = "S-102.2.0" in text_of(root, "productSpecification")  # whose "depth" is a height
        for grid in grids_of(dataset, root, "BathymetryCoverage"):
            if len(grid.steps) > 1:
                raise FileError(f"{file.name} has {len(grid.steps)} groups of depths, where S-102 has one.")
            datum = _datum(grid.group if "verticalDatum" in grid.group.attrs else root)
            attrs = {"units": "m", "_FillValue": 1e6, "positive": positive, "vertical_datum": datum}
            name = "depth" if positive == "down" else "elevation"
            attrs |= {"positive": "up"} if is_of_2018 else {}
            grid.add(file.place, name, "depth", attrs | {"long_name": f"{name} of the sea floor"})
    return dataset


def _datum(group: Any) -> str:
    if "verticalDatum" not in group.attrs:
        return ""
    code = code_of(group, "verticalDatum")
    if code_of(group, "verticalDatumReference", 1) == 2:
        return f"EPSG:{code}"
    return DATUMS.get(code, f"S-100's vertical datum {code}")
