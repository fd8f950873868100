"""Which two variables are the current, and what their attributes say that they are."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.readers.catalog import Catalog
from vtk_ocean.readers.cf import names, units
from vtk_ocean.readers.cf.find_coordinates import off_the_faces
from vtk_ocean.readers.cf.meshes import corner_tables
from vtk_ocean.readers.dataset import Variable

Half = tuple[int, str | None]  # which half of a pair, and what the pair then is

# These are matched against standard names, and against long names and plain names spelt in the same way.
CURRENT = re.compile(r"(water|ocean|sea_surface).*(velocity|speed|direction)|direction_of_.*water|current")
NO_CURRENT = re.compile(
    r"wind|stress|stokes|transport|flux|radial|variance|deviation|quality|accuracy"
    r"|(^|_)(ice|air|atm|[uv]10m?|waves?|sound|tendency|square|product|error|flag|number|upward)(_|$)"
)
MOTION = re.compile(r"momentum|(^|_)vel(ocity)?(_|$)")  # in a unit of speed, and of nothing else that moves
STATISTIC = re.compile(r"deviation|variance|accuracy|quality|error")
PART_OF_CURRENT = re.compile(
    r"geostroph|ekman|tid(e|al)|barotropic|baroclinic|bolus|eddy|_due_to_|(depth|vertical(ly)?)_(averag|mean)"
)
ALONG_A_LINE = re.compile(r"(along|cross|across)[ -]?(shore|shelf|channel|slope|track|isobath|stream)")
AT_THE_BED = re.compile(
    r"\b(at|near)[ -](the )?(sea ?)?(floor|bed|bottom)|(?<!to )\bbottom (\w+ ){0,3}(vel|cur)|[uv] bottom"
)
HALVES = (  # a pattern, which half of the pair it marks, and what the pair then is
    (r"grid_eastward", 0, "grid"),
    (r"grid_northward", 1, "grid"),
    (r"eastward", 0, "east-north"),
    (r"northward", 1, "east-north"),
    (r"(^|_)x_", 0, "grid"),
    (r"(^|_)y_", 1, "grid"),
    (r"zonal|(^|_)(east|u)(_|$)", 0, None),  # models call their own x zonal too
    (r"meridional|(^|_)v(_|$)|(^|_)north_(comp|vel|cur)", 1, None),
    (r"speed", 0, "speed"),
    (r"direction", 1, "speed"),
)
LISTED = {
    name: (half, meaning)
    for pairs, meaning in (
        (names.EAST_NORTH, "east-north"),
        (names.EITHER_WAY + names.AT_SURFACE + names.DEPTH_MEANS, None),
        (names.SPEED_DIRECTION, "speed"),
    )
    for pair in pairs
    for half, name in enumerate(pair)
}


@dataclass(frozen=True)
class Components:
    first: Variable  # u, or the speed
    second: Variable
    meaning: str | None  # a choice of `current_components`; "speed" if "to or from" is open; None if all is
    left_out: tuple[tuple[str, str], ...] = ()  # the other pairs, and why


class Rank(NamedTuple):
    """What makes one pair a better choice than another, the weightiest first."""

    is_readable: bool
    is_main_product: bool
    is_whole_current: bool
    dimensions: int  # of space
    has_time: bool
    is_known: bool
    is_vector: bool
    needs_no_turn: bool
    has_standard_name: bool
    is_a_level: bool  # rather than the model's extra copy of its surface


SHORTCOMINGS = {  # of a pair that ranks lower, by the first place where it does
    "is_readable": "holds class numbers",
    "is_main_product": "is a by-product",
    "is_whole_current": "is a part of the current, or its mean over depth",
    "dimensions": "has fewer levels",
    "has_time": "has no time",
    "is_vector": "is a speed and a direction",
    "needs_no_turn": "does not say that it points east and north",
    "is_a_level": "repeats the top level",
}


class Role(NamedTuple):
    half: int
    meaning: str | None
    rank: Rank


def role_of(variable: Variable) -> Role | None:
    """Which half of a current a variable is, if it is one, and how good a choice."""
    name, standard, long = (
        re.sub(r"\W+", "_", text)
        for text in (variable.name.lower(), variable.standard_name, variable.long_name)
    )
    if not variable.dims or NO_CURRENT.search(standard or long) or NO_CURRENT.search(name):
        return None
    by_standard, listed = _half_in(standard), LISTED.get(variable.name.lower())
    found = by_standard or _half_in(long) or _half_in(name) or listed
    found = found or _half_of_motion(variable, name, long)
    if found is None:
        return None
    half, meaning = found
    if meaning is None and ((listed and listed[1]) or re.search("eastward|northward", f"{name} {long}")):
        meaning = "east-north"
    description = standard if by_standard else f"{name}_{long}"
    is_statistic = name.endswith("_mean") or STATISTIC.search(long)  # these may copy the standard name
    rank = Rank(
        is_readable=not (off_the_faces(variable) or units.is_classes(variable)),
        is_main_product=not (is_statistic or names.BY_PRODUCT.search(f"{name}_{description}")),
        is_whole_current=not (PART_OF_CURRENT.search(description) or name in sum(names.DEPTH_MEANS, ())),
        dimensions=sum(not names.is_time(dim) for dim in variable.long_dims),
        has_time=any(map(names.is_time, variable.dims)),
        is_known=bool(by_standard or listed),
        is_vector=meaning != "speed",
        needs_no_turn=meaning == "east-north",
        has_standard_name=bool(by_standard),
        is_a_level=name not in sum(names.AT_SURFACE, ()),
    )
    return Role(half, meaning, rank)


def _half_in(text: str, subject: re.Pattern[str] = CURRENT) -> Half | None:
    matches = ((half, meaning) for pattern, half, meaning in HALVES if re.search(pattern, text))
    return next(matches, None) if subject.search(text) else None


def _half_of_motion(variable: Variable, name: str, long: str) -> Half | None:
    """For a label such as "eastward velocity", which does not say that it is the water's."""
    found = None if variable.standard_name else _half_in(long, MOTION) or _half_in(name, MOTION)
    return found if found and units.factor(variable.units, "m/s") else None


def choose_components(catalog: Catalog, wanted: tuple[str, str] | None) -> Components | None:
    """The pair that was asked for, or else the best. Two that are equally good are refused."""
    if wanted:
        return _named_pair(catalog, wanted)
    roles = {variable: role for variable in catalog.variables() if (role := role_of(variable))}
    if not roles:
        return None
    pairs = {first: second for first in roles if (second := _partner(first, roles))}
    if not pairs:
        lone = max(roles, key=lambda variable: roles[variable].rank)
        raise FileError(
            f"{lone} is half of a current, and the other half is missing. Name its file too, or give both "
            "variables with `current_variables`."
        )
    first = max(pairs, key=lambda variable: (roles[variable].rank, _likeness(variable, pairs[variable])))
    second, meaning = pairs[first], roles[first].meaning
    # What a user derives from u, such as a speed, may keep u's attributes, but it has no v of its own.
    rivals = [
        (a, b)
        for a, b in pairs.items()
        if roles[a].rank == roles[first].rank and (b is not second or _likeness(a, b) == _likeness(first, b))
    ]
    equals = sorted({f"{a.name},{b.name}" for a, b in rivals})
    if len(equals) > 1:
        raise FileError(
            f"In {catalog}, the current could be {' or '.join(equals)}. Choose with `current_variables`."
        )
    if "baroclinic" in f"{first.standard_name} {first.name.lower()} {first.long_name}":
        raise FileError(
            f"{first} is called baroclinic, which is the current less its mean over depth. Add the "
            f"barotropic part or, to take it as it is, give `current_variables={first.name},{second.name}`."
        )
    _require_plain(first, second)
    others = [other for other in pairs if other.name != first.name]
    _require_one_product(first, second, others, catalog)
    left_out = {
        f"{a.name},{pairs[a].name}": _shortcoming(a, roles[a].rank, roles[first].rank) for a in others
    }
    return Components(
        first, second, _to_or_from(second) if meaning == "speed" else meaning, (*left_out.items(),)
    )


def _require_plain(first: Variable, second: Variable) -> None:
    """Refuse a pair that its names would make east and north at the surface, and its labels do not."""
    described = f"{first.standard_name} {first.long_name} {second.long_name}".replace("_", " ")
    as_it_is = f"`current_variables={first.name},{second.name}`"
    if not _half_in(first.standard_name) and (found := ALONG_A_LINE.search(described)):
        raise FileError(
            f"{first} and {second.name} are called {found[0]}, and the file does not say which way that is. "
            f"Turn them to east and north or, to take them as they are, give {as_it_is}."
        )
    has_levels = any(names.Z_AXIS.fullmatch(dim.lower()) for dim in first.dims)
    if not has_levels and AT_THE_BED.search(f"{first.name.lower().replace('_', ' ')} {described}"):
        raise FileError(
            f"{first} is the current at the seabed, and has no depth. To have it stand at the surface, give "
            f"{as_it_is}."
        )


def _require_one_product(first: Variable, second: Variable, others: list[Variable], catalog: Catalog) -> None:
    """No file is dropped for its lesser current. SCHISM's 2D file is of use for its mesh."""
    meshes = {table.dataset for table in corner_tables(catalog)}
    for other in others:
        is_its_mesh = other.dataset in meshes and other.sizes.keys() < first.sizes.keys()
        is_beside = {first.name, second.name} & other.dataset.variables.keys()
        if not (is_beside or is_its_mesh or off_the_faces(other)):
            raise FileError(
                f"Both {first} and {other} are currents. Name the files of one, or choose with "
                "`current_variables`."
            )


def _shortcoming(variable: Variable, rank: Rank, best: Rank) -> str:
    first = next(
        (name for name, ours, theirs in zip(Rank._fields, rank, best, strict=True) if ours != theirs), ""
    )
    return off_the_faces(variable) or SHORTCOMINGS.get(first, "is less plainly labelled")


def _partner(first: Variable, roles: dict[Variable, Role]) -> Variable | None:
    """The second half that has the same standing, and whose name is most like this one's."""
    own = roles[first]
    fitting = [
        variable
        for variable, role in roles.items()
        if (own.half, role.half) == (0, 1)
        and role.rank[:4] == own.rank[:4]
        and role.rank.is_vector == own.rank.is_vector
    ]
    return max(fitting, key=lambda v: (roles[v].rank == own.rank, _likeness(first, v)), default=None)


def _likeness(first: Variable, second: Variable) -> tuple[float, int]:
    return SequenceMatcher(None, first.name, second.name).ratio(), -abs(len(first.name) - len(second.name))


def _named_pair(catalog: Catalog, wanted: tuple[str, str]) -> Components:
    first, second = (catalog.require(name, "`current_variables`") for name in wanted)
    roles = role_of(first), role_of(second)
    if first is second or [role and role.half for role in roles] == [1, 0]:
        raise SettingError(
            f"`current_variables` takes u then v, or a speed then a direction, not {','.join(wanted)}."
        )
    if second.units.lower().startswith(("deg", "rad")):
        return Components(first, second, _to_or_from(second))
    return Components(first, second, roles[0].meaning if roles[0] else None)


def _to_or_from(direction: Variable) -> str:
    for text in (direction.standard_name, direction.name, direction.long_name, direction.text("comment")):
        text = re.sub(r"(from|to) (true |due |geographic )?north", "", text.lower().replace("_", " "))
        comes, goes = (bool(re.search(words, text)) for words in (r"\bfrom\b", r"\b(to|towards?)\b"))
        if comes != goes or text == "direction of sea water velocity":  # CF's former name for "to"
            return "speed-from" if comes else "speed-to"
    return "speed"
