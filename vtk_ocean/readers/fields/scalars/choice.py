"""Which variable is the temperature, the salinity or the upward velocity, and which others are fields."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from vtk_ocean.errors import FileError
from vtk_ocean.readers.catalog import Catalog
from vtk_ocean.readers.cf import names, units
from vtk_ocean.readers.cf.coordinates import direction_of
from vtk_ocean.readers.dataset import Variable


@dataclass(frozen=True)
class Quantity:
    """How producers spell one thing. The patterns match in lower case, with underscores for spaces."""

    name: str
    standard_name: str
    usual_names: str
    long_name: str


QUANTITIES = (
    Quantity(
        "temperature",
        r"sea_(water|surface)_((potential|conservative|skin|subskin|foundation)_)?temperature",
        r"(water_|pot_?)?temp(erature)?|(big)?thetao?(_con|_pot)?|votemper|toce|tos|(analysed_)?sst|sosstsst|temp_sur|t_an",
        r"(water|sea|ocean|potential|conservative|situ).*temperature|^(time_averaged_)?temperature",
    ),
    Quantity(
        "salinity",
        r"sea_(water|surface)_((practical|absolute|preformed|reference|knudsen|cox)_)?salinity",
        r"salt|salinity|salin?|psal|so(_abs|_pra)?|vosaline|soce|sos|sss|sosaline|salt_sur|s_an",
        r"salinity",
    ),
    Quantity(
        "upward",
        r"(up|down)ward_sea_water_velocity|sea_water_(z|upward)_velocity",
        r"ww?|wo|wt|woce|vovecrtz|wvel(mass)?|w_velocity|water_w|vertical_?velocity|(\w+_)?vertvelocitytop",
        r"(upward|vertical|^z)_((sea_)?water_)?(velocity|momentum)",
    ),
    Quantity(
        "wave_height",
        r"sea_surface_wave_significant_height|significant_height_of_wind_and_swell_waves",
        r"vhm0|hm0|swh|hs|hsig|hwave|htsgw\w*|thgt",
        r"significant_(wave_height|height_of_(combined_)?wind)$",
    ),
    Quantity(
        "wave_period",
        r"sea_surface_wave_(\w+_)?period\w*",
        r"vtpk|vtm10|vtm02|tp|tps|rtp|pp1d|mwp|tm0[12]|t0m1|t0[12]|pwave_top|perpw\w*|tper",
        r"(peak|mean)_wave_period",
    ),
    Quantity(
        "wave_direction",
        r"sea_surface_wave_(from|to)_direction\w*",
        r"vmdr|vped|mwd|dwave|dirpw\w*|tdir|thq",
        r"(peak|mean)_wave_direction",
    ),
)
# Words that mark something else, though it has the name of one of those.
_OTHER = re.compile(
    r"(^|_)(air|atm\w*|ice|snow|soil|dew\w*|wind|bottom|floor|flux|tendency|gradient|square\w*|variance|product"
    r"|deviation|quality|accuracy|qc|advection|diffusion|increment|restoring|s_coordinate|omega|bolus|stokes)(_|$)"
)
_OMEGA = re.compile(
    r"(^|_)(s|sigma)_coordinate_(vertical|velocity)|vertical_(s|sigma)_coordinate|omega_(per|through)|omega_velocity"
)
_PLACE_IN_CELL = re.compile(r" defined at cent(er|re)\b.*")  # as MPAS describes its variables
_PEAK = re.compile(r"peak|maximum|^(vtpk|r?tps?|pp1d)$")
_LAYOUT = re.compile(r"mask|^wet|bounds|bnds|vertices|connectivity|^(nv|nbe|zcor)$")


class Rank(NamedTuple):
    """What makes one variable a better choice than another, the weightiest first."""

    dimensions: int  # of space
    has_time: bool
    is_main_product: bool
    is_peak_period: bool
    has_standard_name: bool
    has_usual_name: bool
    needs_no_conversion: bool


def _spelt(variable: Variable) -> list[str]:
    texts = variable.name.lower(), variable.standard_name, variable.long_name
    return [re.sub(r"\W+", "_", _PLACE_IN_CELL.sub("", text)) for text in texts]


def is_omega(variable: Variable) -> bool:
    """Whether it is the flow through layers that slope and move, which is not the water's upward velocity."""
    name, _, long = _spelt(variable)
    is_speed = units.factor(units.stated(variable) or "m/s", "m/s") is not None
    return bool(_OMEGA.search(long)) or (name == "omega" and is_speed and not long)


def is_field(variable: Variable) -> bool:
    """Whether it may be a variable on a grid or a mesh, as opposed to a part of the grid's description."""
    in_space = [dim for dim in variable.long_dims if not names.is_time(dim)]
    on_mesh = len(in_space) == 1 and re.search(r"nod|ele|face|cell|point", in_space[0].lower())
    is_layout = _LAYOUT.search(variable.name.lower()) or variable.text("cf_role") or direction_of(variable)
    return bool(len(in_space) > 1 or on_mesh) and not is_layout


def quantity_of(variable: Variable) -> str | None:
    """The name of the quantity that a variable is, if it is one of those that are recognised."""
    name, standard, long = _spelt(variable)
    if _OMEGA.search(long):
        return None
    for quantity in QUANTITIES:
        if re.fullmatch(quantity.standard_name, standard):
            return quantity.name
    is_waves = "wave" in long
    if _OTHER.search(name) or (_OTHER.search(long) and not is_waves) or _OTHER.search(standard):
        return None
    for quantity in QUANTITIES:
        by_label = not standard and any(re.search(quantity.long_name, text) for text in (long, name))
        if (by_label or re.fullmatch(quantity.usual_names, name)) and _has_unit_of(variable, quantity.name):
            return None if names.BY_PRODUCT.search(f"{name}_{long}") else quantity.name
    return None


def _has_unit_of(variable: Variable, quantity: str) -> bool:
    """Short names mean other things too: `tp` is also the total precipitation, and `hs` a depth of snow."""
    unit, wanted = units.stated(variable), {"upward": "m/s", "wave_height": "m", "wave_period": "s"}
    if quantity == "wave_height" and variable.long_name and not re.search("wave|sig", variable.long_name):
        return False
    return not unit or quantity not in wanted or units.factor(unit, wanted[quantity]) is not None


def _rank(variable: Variable, quantity: Quantity) -> Rank:
    name, standard, long = _spelt(variable)
    return Rank(
        dimensions=sum(not names.is_time(dim) for dim in variable.long_dims),
        has_time=any(map(names.is_time, variable.dims)),
        is_main_product=not (names.BY_PRODUCT.search(f"{name}_{long}") or _OTHER.search(f"{name}_{long}")),
        is_peak_period=quantity.name == "wave_period" and any(map(_PEAK.search, (name, standard, long))),
        has_standard_name=bool(re.fullmatch(quantity.standard_name, standard)),
        has_usual_name=bool(re.fullmatch(quantity.usual_names, name)),
        needs_no_conversion=not re.search("conservative|absolute|preformed|_at_", standard)
        and name != "wvelmass",
    )


def candidates(catalog: Catalog, wanted: str) -> list[Variable]:
    """The variables that are the best for a quantity: one, none, or several that are equally good."""
    quantity = next((quantity for quantity in QUANTITIES if quantity.name == wanted), None)
    if quantity is None:
        return []
    ranks = {v: _rank(v, quantity) for v in catalog.variables() if is_field(v) and quantity_of(v) == wanted}
    best = {v.name: v for v in reversed(ranks) if ranks[v] == max(ranks.values())}
    return sorted(best.values(), key=lambda variable: variable.name)


def choose_variable(catalog: Catalog, wanted: str) -> Variable | None:
    """The variable of that name, or else the best for that quantity. Two equally good ones are refused."""
    best = candidates(catalog, wanted.lower())
    named = next(filter(None, (dataset.named(wanted) for dataset in catalog.kinds)), None)
    if named is not None and not (best and quantity_of(named) != wanted.lower()):
        return named
    if len(best) > 1:
        listed = " or ".join(variable.name for variable in best)
        raise FileError(f"In {catalog}, the {wanted} could be {listed}. Give one of those names as `field`.")
    return best[0] if best else None
