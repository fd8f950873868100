"""The names that producers use, in lower case. They count only where CF attributes leave a doubt."""

import re

# The seabed. The words hint at the sign, and the values have the last word.
HEIGHTS = (
    *("elevation", "elev", "height", "altitude", "topo", "topography", "relief", "dem"),
    *("rose", "btdata", "bed", "bedrock_topography"),  # ETOPO5, ETOPO2, BedMachine, RTopo
)
DEPTHS = ("depth", "h", "bathymetry", "bathy", "bathy_metry", "bathy_meter", "deptho", "ht", "depth_ocean")
UNSIGNED = ("z", "band1", "band_data", "__xarray_dataarray_variable__")  # GMT, GDAL, rioxarray, xarray
# Their gaps are land. The last is worked out from NEMO's or MITgcm's grid file.
MODEL_DEPTHS = ("deptho", "bathy_metry", "bathy_meter", "ht", "depth_ocean", "model_bottom_depth")

# What a model itself computes with, where its file has several beds: D-Flow FM, Delft3D and FESOM.
MODEL_BEDS = re.compile(r"(\w+_)?flowelem_bl|dps0|zbar_n_bottom")

# Levels that move.
TO_THE_SURFACE = ("zcor", "zcoordinates", "zval")  # SCHISM's and SELFE's heights, from the bed to the surface
LEVEL_HEIGHTS = ("z_rho", "z_r", "z_w", "zcc", "e")  # ROMS, GETM, and MOM6 for what lies on its interfaces
LEVEL_DEPTHS = ("depth", "z")
INTERFACES = re.compile(r"e|(\w+_)?flowelem_zw|interface_depth")  # MOM6, D-Flow FM, HYCOM
THICKNESSES = ("h", "thkcello", "layer_thickness", "thknss")  # MOM6, CMIP, HYCOM

# Currents, as pairs.
EAST_NORTH = (
    ("u_eastward", "v_northward"),  # ROMS
    ("water_u", "water_v"),  # HYCOM, RTOFS
    ("ugos", "vgos"),  # altimetry
    ("ewct", "nsct"),  # European HF radar
    ("u-vel", "v-vel"),  # ADCIRC
)
EITHER_WAY = (
    ("u", "v"),
    ("uo", "vo"),  # Copernicus, NEMO, MOM6
    ("vozocrtx", "vomecrty"),  # NEMO 3
    ("uoce", "voce"),
    ("uvel", "vvel"),  # POP, MITgcm
    ("u_velocity", "v_velocity"),  # RTOFS
)
AT_SURFACE = (  # these too may point either way
    ("u_sur", "v_sur"),  # ROMS
    ("ssu", "ssv"),  # MOM6, HYCOM
    ("usurf", "vsurf"),  # MOM5
    ("uos", "vos"),  # NEMO
)
DEPTH_MEANS = (
    ("ubar", "vbar"),  # ROMS
    ("ubar_eastward", "vbar_northward"),
    ("ua", "va"),  # FVCOM
    ("ua_east", "va_north"),
)
SPEED_DIRECTION = (
    ("speed", "direction"),
    ("speed", "dir"),
    ("spd", "dir"),
    ("cspd", "cdir"),
    ("current_speed", "current_direction"),
)

# Grids. A model's longitudes are at cell centres (t), or on the faces that hold u or v.
LONGITUDE = re.compile(r"(nav_|geo|grid_|[tu])?lon(g|gitude)?s?(\d*|c|_\w+)|glam[tuvf]")
LATITUDE = re.compile(r"(nav_|geo|grid_|[tu])?lat(itude)?s?(\d*|c|_\w+)|gphi[tuvf]")
X_AXIS = re.compile(r"x|x[ichqtug]|xp1|(xi?|x[tu]|ni)_\w+|n?i|nx|[nr]?lon(g|gitude)?(_\w+)?|east(ing)?")
Y_AXIS = re.compile(r"y|y[chqtug]|yp1|(y|eta|y[tu]|nj)_\w+|n?j|ny|[nr]?lat(itude)?(_\w+)?|north(ing)?")
Z_AXIS = re.compile(r"depth\w*|z|z_?[ltr]|z_\w+|lev\w*|o?level\w*|layer|st_ocean|s_rho|sig\w*|k")
AXES = {"x": X_AXIS, "y": Y_AXIS}
MESH_DIM = re.compile(r"\w*(node|nod2|face|elem?|cell|vert(ex|ices)|edge)s?(_\w+)?")
GRID_LONGITUDES = {
    "t": ("lon_rho", "glamt", "geolon", "geolon_t", "x_rho", "xc"),
    "u": ("lon_u", "glamu", "geolon_u", "geolon_c"),
    "v": ("lon_v", "glamv", "geolon_v", "geolon_c"),
}
SEA_MASKS = {
    "t": ("mask_rho", "tmask", "tmaskutil", "wet", "sea_mask", "kmt", "top_level", "maskc", "kcs"),
    "u": ("mask_u", "umask", "wet_u", "maskw", "kcu"),
    "v": ("mask_v", "vmask", "wet_v", "masks", "kcv"),
}
TIDAL_MASKS = ("wetdry_mask_rho", "wet_cells")
DRY_FLAGS = ("wetdry_node", "dryflagnode", "wetdry_elem", "dryflagelement")  # SCHISM
SURFACES = ("zeta",)
ANGLES = ("angle",)
TRIANGLES = ("nv", "element", "ele")

# A word that marks a by-product, such as elevation_max or err_ugos.
BY_PRODUCT = re.compile(
    r"(^|_)(min|max|sd|std|stdev|err|error|uncertainty|count|flag|center|raw|smooth|detided|anomaly|anomalies"
    r"|assuming|at_bottom|at_sea_floor|[uv]_bottom)($|_)|depth_\w+_at_[uvf]_location"
)


def is_at_surface(name: str, standard_name: str) -> bool:
    return name.lower() in sum(AT_SURFACE, ()) or "surface" in standard_name


def is_time(name: str) -> bool:
    return "time" in name.lower() or name.lower() in ("t", "mt")
