"""Delft3D-FLOW and D-Flow FM."""

import re

from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.dialects.derived import gathered, label, split

NO_WATER = {"missing_value": -999.0}  # in the z layers under Delft3D's seabed and over its surface
VELOCITIES = {"U1": "sea_water_x_velocity", "V1": "sea_water_y_velocity", "WPHY": "upward_sea_water_velocity"}
CONSTITUENTS = {
    "salinity": {"standard_name": "sea_water_salinity"},
    "temperature": {"standard_name": "sea_water_temperature", "units": "degC"},
}


def delft3d_flow(dataset: Dataset) -> None:
    """It writes some of its layers, with their places in the list of all: CF's compression by gathering."""
    if dataset.named("XZ") is None:
        return
    label(dataset.named("S1"), standard_name="sea_surface_height")
    label(dataset.named("DPS0"), standard_name="sea_floor_depth", positive="down")
    label(dataset.named("ZK_LYR"), standard_name="altitude")
    for name, standard_name in VELOCITIES.items():
        label(dataset.named(name), standard_name=standard_name, **NO_WATER)
    _split_constituents(dataset)
    chosen = dataset.named("KMAXOUT_RESTR")
    layers = dataset.named(chosen.text("compress"), "SIG_LYR", "ZK_LYR") if chosen else None
    if chosen and layers:
        attrs = {name: layers.text(name) for name in ("standard_name", "units", "positive", "formula_terms")}
        name = f"{layers.name}_written"
        attrs["formula_terms"] = attrs["formula_terms"].replace(layers.name, name)
        dataset.add(name, chosen.sizes, gathered(layers, chosen, first=0), attrs)


def _split_constituents(dataset: Dataset) -> None:
    """R1 holds the salinity, the temperature and all tracers, and NAMCON their names."""
    values = dataset.named("R1")
    if values is None or "LSTSCI" not in values.sizes or "NAMCON" not in dataset.texts:
        return
    stored, _ = dataset.read_text("NAMCON", keep=values.dims)
    names = [re.sub(r"\W+", "_", name).lower() for name in stored.ravel()]
    if len(set(names)) == values.sizes["LSTSCI"]:
        label(values, **NO_WATER)
        shared = {"coordinates": values.text("coordinates")}
        split(values, "LSTSCI", {name: shared | CONSTITUENTS.get(name, {}) for name in names})


def dflow_fm(dataset: Dataset) -> None:
    """Its CRS has a name only by its code. Its older maps are not UGRID, and call the faces by two names."""
    mapping = dataset.named("projected_coordinate_system")
    if mapping and re.fullmatch(r"EPSG:[1-9]\d+", mapping.text("epsg_code")):
        mapping.attrs.pop("proj4_params", None)
    label(dataset.named("FlowElem_bl"), standard_name="altitude", positive="up")  # it is called a depth
    for name, variable in dataset.variables.items():
        if re.fullmatch(r"(\w+_)?ww1", name):  # it is called upward, as the true one, ucz, is
            label(variable, standard_name="", long_name="omega, through the layers' interfaces")
    table, cells = dataset.named("NetElemNode"), dataset.named("FlowElem_xcc")
    if table is None:
        return
    table.attrs = {"cf_role": "face_node_connectivity", "start_index": 1} | table.attrs
    if cells and cells.sizes == {"nFlowElem": table.sizes.get("nNetElem")}:
        for variable in dataset.variables.values():
            variable.sizes = {dim.replace("nNetElem", "nFlowElem"): n for dim, n in variable.sizes.items()}
