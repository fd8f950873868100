"""UGRID's and SGRID's topologies, SCHISM and SELFE, and FVCOM."""

import re
from collections.abc import Sequence

from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.dialects.derived import label, split
from vtk_ocean.readers.packing import number

SCHISM_CURRENTS = {  # the start of each pair's names, and of its standard names
    "hvel_": "",
    "horizontalVel": "",
    "dahv_": "barotropic_",
    "depthAverageVel": "barotropic_",
}
ON_HALF_LEVELS = (3, 6, 9)  # SCHISM's i23d at nodes, elements and sides


def topologies(dataset: Dataset) -> None:
    """A topology lists x and then y, which need have no attributes of their own."""
    for topology in dataset.variables.values():
        if topology.text("cf_role").endswith("_topology"):
            for place in ("node", "face"):
                listed = re.findall(r"[^\s,'\[\]]+", topology.text(f"{place}_coordinates"))[:2]
                order = -1 if listed and re.search(r"(^|_)(y|lat\w*)$", listed[0].lower()) else 1
                for name, axis in zip(listed[::order], "XY", strict=False):
                    if coordinate := dataset.named(name):
                        coordinate.attrs.setdefault("axis", axis)


def schism(dataset: Dataset) -> None:
    """Its variables have no attributes, or misleading ones: `zCoordinates`, a height, is called a depth."""
    is_schism = any("SCHISM" in dim for variable in dataset.variables.values() for dim in variable.sizes)
    heights = dataset.named("zcor", "zval", "zCoordinates")
    if not (is_schism or (heights and dataset.named("ele"))):
        return
    label(heights, standard_name="altitude", positive="up", units="m")
    label(dataset.named("elev", "elevation", "zeta"), standard_name="sea_surface_height")
    if depth := dataset.named("depth", "h"):
        standard = depth.standard_name if "sea_floor" in depth.standard_name else "sea_floor_depth"
        label(depth, standard_name=standard, positive="down", units=depth.units or "m")
    for axis in "XY":
        label(dataset.named(f"SCHISM_hgrid_node_{axis}"), axis=axis)
    if table := dataset.named("SCHISM_hgrid_face_nodes"):
        table.attrs = {"cf_role": "face_node_connectivity", "start_index": 1} | table.attrs
    for vector in filter(None, map(dataset.named, ("hvel", "dahv"))):
        for dim in {"two", "ivs"} & {dim for dim, size in vector.sizes.items() if size == 2}:
            split(vector, dim, {f"{vector.name}_{axis}": {} for axis in "xy"})
    _mark_half_levels(dataset)
    for start, part in SCHISM_CURRENTS.items():
        for axis in "xy":
            label(
                dataset.named(start + axis), standard_name=f"{part}sea_water_{axis}_velocity", units="m s-1"
            )
    if (time := dataset.named("time")) and "since" not in time.units:
        label(time, units="seconds" + _since(time.text("base_date")))


def _mark_half_levels(dataset: Dataset) -> None:
    for variable in dataset.variables.values():
        if number(variable.attrs.get("i23d"), 0) in ON_HALF_LEVELS:
            label(variable, data_vertical_center="half")  # as its older files say it


def schism_clocks(datasets: Sequence[Dataset]) -> None:
    """Of a run's files, only those of the surface may give the date from which all count."""
    clocks = [time for dataset in datasets if (time := dataset.named("time")) and "i23d" in time.attrs]
    if len(dated := {time.units for time in clocks if "since" in time.units}) == 1:
        for time in clocks:
            label(time, units=min(dated))


def _since(base_date: str) -> str:
    """It holds the year, month, day and hour, and then the hours by which that is behind UTC."""
    numbers = base_date.split()
    if len(numbers) != 5 or not all(re.fullmatch(r"[-+]?\d+\.?\d*", number) for number in numbers):
        return ""
    year, month, day, hour, behind = map(float, numbers)
    start, zone = ("{:02d}:{:02d}".format(*divmod(round(abs(hours) * 60), 60)) for hours in (hour, behind))
    return f" since {year:04.0f}-{month:02.0f}-{day:02.0f} {start}:00 {'-' if behind > 0 else '+'}{zone}"


def fvcom(dataset: Dataset) -> None:
    """Run in metres, its u and v follow the map, although they are labelled eastward and northward."""
    system = dataset.text("coordinatesystem").lower()
    if system == "cartesian" or (system and dataset.named("u_EAST", "ua_EAST")):
        for name, axis, way in (("u", "x", "east"), ("v", "y", "north")):
            for mean, part in (("", ""), ("a", "barotropic_")):
                label(dataset.named(name + mean), standard_name=f"{part}sea_water_{axis}_velocity")
                true = dataset.named(f"{name}{mean}_{way.upper()}")  # of a build with PROJ
                label(true, standard_name=f"{part}{way}ward_sea_water_velocity")
