"""XYZ text, and tables with a place and a depth in each row. Each column is a variable along the points."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.log_names import meaning
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.inputs import START, Input
from vtk_ocean.readers.formats.tables import titles
from vtk_ocean.readers.formats.tables.point_layout import Layout, layout_of, place_columns, role_of, words_of
from vtk_ocean.readers.formats.tables.point_rows import read_columns
from vtk_ocean.readers.formats.tables.status import Status
from vtk_ocean.support.arrays import Floats

HEIGHTS = ("depth", "elevation", "z")
# With one of these beside it, a plain "depth" is a vehicle's or a sample's.
IN_THE_WATER = re.compile(r"(alt|altitude|through|temp|temperature|sal|salinity|psal|pressure|u|v)( |$)")
CHANGES_OTHER_COLUMNS = re.compile(r"(\w+ )?(units?|uom|hemisphere|hemi|ns|ew|n s|e w|zone|epsg|crs)")
PLAIN_ANGLE = re.compile(r"((deg\w*|dd|decimal|dec|wgs ?84|e|east|n|north) ?)*")
DATUM = re.compile(r"\b(mll?w|mhh?w|msl|lat|cd|navd ?88|nap|ellipsoid)\b")
OF_A_BY_PRODUCT = re.compile(r"\b(unc\w*|err\w*|std?|sd|sigma|tvu|tpu|acc\w*|flag|qc|quality|source|raw)\b")


def is_point_table(file: Input) -> bool:
    return layout_of(file.start, len(file.start) < START) is not None


def open_point_table(file: Input) -> Dataset:
    layout = layout_of(file.start, len(file.start) < START)
    assert layout is not None
    labels = layout.labels or ["x", "y", "z", *(f"column{place + 1}" for place in range(3, layout.width))]
    x, y = _places(labels, file.name)
    statuses = {at: status for at, label in enumerate(labels) if (status := Status.of(label))}
    heights = [at for at, label in enumerate(labels) if _is_height(label) and at not in statuses]
    _require_soundings(labels, heights, file.name)
    types = {x: np.float64, y: np.float64} | dict.fromkeys(heights, np.float32)
    columns = read_columns(file.path, file.name, layout, types, statuses)
    if not len(columns[x]):
        raise FileError(f"{file.name} has no points. Export it again.")

    title = "\n".join(layout.title[: -1 if layout.labels else None])
    dataset = file.dataset({"crs": _stated_crs(file, title) or _other_datum(file, layout, columns[y])})
    dataset.assumed += _order_assumed(layout, columns, file.name)
    for place, status in statuses.items():
        status.require_understood(file.name)
        if (rejected := columns.pop(place).astype(bool)).any():
            columns[x][rejected] = np.nan
            dataset.assumed.append(
                f"{rejected.sum():,} of the {len(rejected):,} soundings in {file.name} are rejected by its "
                f"column {status.label}. They are left out."
            )
    for place, label in enumerate(labels):
        role, unit = role_of(label)[0], _unit_of(label, layout.units[place : place + 1])
        name, attrs = words_of(label).replace(" ", "_"), {"long_name": label, "units": unit}
        if place in (x, y):
            name, attrs = role, _axis_attributes(label, unit, file.name)
        elif place in heights:
            name = role if len(heights) == 1 else name
            attrs = _height_attributes(label, unit, title)
        elif role or place in statuses or not name or name in dataset.variables:
            continue
        store = columns[place] if place in columns else _Column(file.path, file.name, layout, (x, place))
        dataset.add(name, {"point": len(columns[x])}, store, attrs)
    return dataset


def _places(labels: list[str], name: str) -> tuple[int, int]:
    if (places := place_columns(labels)) is None:
        raise FileError(
            f"{name} has the columns {', '.join(labels[:12])}. Call those of the place lon and lat, or x and "
            "y."
        )
    for place in places:
        role = role_of(labels[place])[0]
        twins = [
            label
            for label in labels
            if role_of(label)[0] == role and not OF_A_BY_PRODUCT.search(words_of(label))
        ]
        if len(twins) > 1:
            raise FileError(f"{name} has {' and '.join(twins)}. Keep one column for each coordinate.")
    return places


def _is_height(label: str) -> bool:
    role, rest = role_of(label)
    is_of_the_tide = re.match("water (level|elev|height)", words_of(label))
    return role in HEIGHTS and not OF_A_BY_PRODUCT.search(rest) and not is_of_the_tide


def _require_soundings(labels: list[str], heights: list[int], name: str) -> None:
    words = [words_of(label) for label in labels]
    if times := [
        label for label in labels if meaning(re.sub(r"[(\[].*", "", label)).role in ("time", "date")
    ]:
        raise FileError(
            f"{name} has the column {times[0]}, so it is a vehicle's log and no seabed. If its depths are "
            "soundings, remove that column."
        )
    depths = [words[place] for place in heights if words[place].startswith("depth")]
    if depths and (others := [each for each in words if IN_THE_WATER.match(each)]):
        raise FileError(
            f"{name} has a depth and {others[0]}, as waypoints or samples do. If the depth is the seabed's, "
            "call it water_depth."
        )
    if others := [
        label for label, each in zip(labels, words, strict=True) if CHANGES_OTHER_COLUMNS.fullmatch(each)
    ]:
        raise FileError(
            f"{name} has the column {others[0]}, which may change what the others mean. Apply it to them, "
            "and remove it. A unit goes in a label, as in depth (ft), and a CRS in `source_crs`."
        )


def _order_assumed(layout: Layout, columns: dict[int, Floats], name: str) -> list[str]:
    """With no header, more than three columns may start with a number or a time, which only ever rise."""
    if layout.labels or layout.width == 3:
        return []
    if any(len(columns[place]) > 3 and (np.diff(columns[place]) > 0).all() for place in (0, 2)):
        raise FileError(
            f"{name} has {layout.width} columns and no header, and one of the first three counts up. Add a "
            "first line that names them, such as: id x y z."
        )
    return [f"{name} has no header, so its first three columns are taken for x, y and z."]


def _unit_of(label: str, under_it: list[str]) -> str:
    """The unit in a row of units, in brackets, or at the end of the label."""
    if units.alteration_in(label):
        return label  # refused later, as a unit
    rest = role_of(label)[1]
    named = (*units.IN_BRACKETS.findall(label), rest, *rest.split())
    length = next((each for each in named if each != "in" and units.factor(each, "m")), "")
    return next(filter(None, (unit.strip("()[] ") for unit in under_it)), length)


def _axis_attributes(label: str, unit: str, name: str) -> dict[str, Any]:
    role, rest = role_of(label)
    if role in ("x", "y"):
        return {"units": unit or ("degrees" if rest.startswith("deg") else "")}
    if not PLAIN_ANGLE.fullmatch(words_of(unit) or rest):
        raise FileError(
            f"{name} has the column {label} {unit}. Give it in degrees east or north, with a sign."
        )
    return {"units": {"lon": "degrees_east", "lat": "degrees_north"}[role]}


def _height_attributes(label: str, unit: str, title: str) -> dict[str, Any]:
    """What the label leaves open, the title may say."""
    role, rest = role_of(label)
    way = re.search(r"positive[ _=:]*(up|down)", f"{label} {title}", re.IGNORECASE)
    datum = DATUM.search(rest)
    unknown = (
        "" if datum or way else "".join(units.IN_BRACKETS.findall(label)[:1])
    )  # refused later, as a unit
    return {
        "long_name": f"{label}, the {role} of the sea floor",
        "units": unit or unknown or titles.length_in(title),
        "positive": way[1].lower() if way else "",
        "vertical_datum": datum[0].upper() if datum else "",
    }


def _stated_crs(file: Input, title: str) -> str:
    """That of a .prj file beside it, or an EPSG code in its title."""
    if (sidecar := file.path.with_suffix(".prj")).is_file() and sidecar != file.path:
        return sidecar.read_text(errors="replace")
    code = re.search(r"EPSG\W*(\d{4,5})", title, re.IGNORECASE)
    return f"EPSG:{code[1]}" if code else ""


def _other_datum(file: Input, layout: Layout, y: Floats) -> str:
    """The CRS of degrees on a datum that the title or a column names."""
    datum = titles.other_datum_in(file.start.decode(layout.encoding, "replace"))
    return datum[1] if datum and not (np.abs(y) > 90).any() else ""


@dataclass(frozen=True)
class _Column:
    """One that is read only if it is asked for."""

    path: Path
    name: str
    layout: Layout
    places: tuple[int, int]  # of x, and of itself

    @cached_property
    def _values(self) -> Floats:
        return read_columns(self.path, self.name, self.layout, dict.fromkeys(self.places, float))[
            self.places[1]
        ]

    def __getitem__(self, index: tuple[slice, ...]) -> Any:
        return self._values[index]
