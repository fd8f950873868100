"""The IHO's S-100 in HDF5: the regular grids that its products S-102 and S-111 share.

/                                   the CRS and the vertical datum
  Group_F/FEATURE                   each value's unit and fill
  FEATURE/FEATURE.01                a grid: its south-west node, and its spacing
    Group_001/values                rows from the south, of records; S-111 has a group for each time
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from pyproj import CRS
from pyproj.exceptions import CRSError

from vtk_ocean.errors import FileError
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.inputs import Input, Place, hdf5
from vtk_ocean.readers.packing import number

REGULAR_GRIDS = (2, 9)  # of dataCodingFormat; 9 has a table of features beside the grid
OTHER_CODINGS = {1: "fixed stations", 3: "scattered points", 4: "a moving platform", 8: "fixed stations"}


def refuse_product(file: Input) -> Dataset:
    features = ", ".join(sorted(file.hdf5_groups - {"Group_F"}))
    raise FileError(f"{file.name} is an S-100 product of {features}. Only S-102 and S-111 are read.")


@dataclass(frozen=True)
class Instance:
    """One instance of a feature."""

    dataset: Dataset
    group: Any
    suffix: str  # of its variables' names, where a file has several
    steps: list[Any]
    sizes: dict[str, int]

    def add(
        self,
        place: Place,
        name: str,
        member: str,
        attrs: dict[str, Any],
        before: dict[str, int] | None = None,
    ) -> None:
        """Add one member of the records. What Group_F says of it comes before the standard's `attrs`."""
        for values in (step.get("values") for step in self.steps):
            if values is None or member not in (values.dtype.names or ()):
                raise FileError(
                    f"{self.dataset.name} has no {member} in {self.group.name}. It may be damaged."
                )
            if values.shape != tuple(self.sizes.values()):
                raise FileError(
                    f"{self.dataset.name} declares {tuple(self.sizes.values())} rows and columns, but holds "
                    f"{values.shape}. Ask its producer for a mended file."
                )
        stated = _description(self.group.file.get(f"Group_F{self.group.parent.name}"), member)
        attrs = attrs | {"grid_mapping": "crs", "missing_value": number(stated.get("fillValue"), np.nan)}
        if stated.get("uom.name") and attrs["units"] != "degree":
            attrs["units"] = stated["uom.name"]
        store = _Member(place, tuple(f"{step.name}/values" for step in self.steps), member)
        chunks = [1] * len(before or {}) + list(values.chunks) if values.chunks else []
        self.dataset.add(name + self.suffix, (before or {}) | self.sizes, store, attrs, chunks)


def grids_of(dataset: Dataset, root: Any, feature: str) -> Iterator[Instance]:
    """Each instance of a feature, once its axes and the CRS are in the dataset."""
    container = root[feature]
    if (coding := code_of(container, "dataCodingFormat", 2)) not in REGULAR_GRIDS:
        raise FileError(
            f"{dataset.name} holds {OTHER_CODINGS.get(coding, 'an irregular grid')} (dataCodingFormat "
            f"{coding}). Get the product on a regular grid, which is dataCodingFormat 2."
        )
    crs = _horizontal_crs(root, dataset.name)
    dataset.add_label("crs", {"crs_wkt": crs.to_wkt()})
    groups = _numbered(container, feature)
    for group in groups:
        suffix = f"_{group.name[-2:]}" if len(groups) > 1 else ""
        start, scan = text_of(group, "startSequence"), text_of(container, "sequencingRule.scanDirection")
        if re.search("[1-9]", start) or "-" in scan:
            raise FileError(
                f"{dataset.name} is stored in the order {scan!r} from {start!r}. Only grids that start in "
                "the south-west are read."
            )
        sizes = {}
        for axis, word, way in (("y", "Latitud", "north"), ("x", "Longitud", "east")):
            origin, step, count = (
                _required(group, name, dataset.name)
                for name in (f"gridOrigin{word}e", f"gridSpacing{word}inal", f"numPoints{word}inal")
            )
            sizes[axis + suffix] = int(count)
            attrs = {"axis": axis, "units": f"degrees_{way}" if crs.equals("EPSG:4326") else ""}
            dataset.add(axis + suffix, {axis + suffix: int(count)}, _Even(origin, step), attrs)
        yield Instance(dataset, group, suffix, _numbered(group, "Group"), sizes)


def _numbered(parent: Any, stem: str) -> list[Any]:
    names = {int(found[1]): name for name in parent if (found := re.fullmatch(rf"{stem}[._](\d+)", name))}
    if not names:
        raise FileError(f"An S-100 file has no {stem} in {parent.name}. Download or copy it again.")
    return [parent[names[key]] for key in sorted(names)]


def _horizontal_crs(root: Any, name: str) -> CRS:
    """Editions that follow S-100 5.0 have horizontalCRS, and earlier ones a register and a code."""
    code = f"{text_of(root, 'horizontalDatumReference')}:{code_of(root, 'horizontalDatumValue')}"
    code = f"EPSG:{code_of(root, 'horizontalCRS')}" if "horizontalCRS" in root.attrs else code
    try:
        return CRS(code)
    except CRSError as error:
        raise FileError(f"{name} gives its CRS as {code!r}, which is no EPSG code.") from error


def _description(table: Any, member: str) -> dict[str, str]:
    if table is None or not table.dtype.names:
        return {}
    rows = (dict(zip(table.dtype.names, map(_decoded, row), strict=True)) for row in table[()].ravel())
    return next((row for row in rows if row.get("code") == member), {})


def _required(group: Any, attribute: str, name: str) -> float:
    if np.isnan(value := number(group.attrs.get(attribute), np.nan)):
        raise FileError(f"{name} has no {attribute} in {group.name}, so its grid has no place.")
    return value


def code_of(group: Any, attribute: str, default: int = 0) -> int:
    return int(number(group.attrs.get(attribute), default))


def text_of(group: Any, attribute: str) -> str:
    return _decoded(np.ravel(group.attrs.get(attribute, ""))[0])


def _decoded(value: Any) -> str:
    return (value.decode(errors="replace") if isinstance(value, bytes) else str(value)).strip()


@dataclass(frozen=True)
class _Even:
    """An axis, which takes no memory until its declared length has been checked."""

    origin: float
    step: float

    def __getitem__(self, index: tuple[slice, ...]) -> Any:
        return self.origin + self.step * np.arange(index[0].start, index[0].stop)


@dataclass(frozen=True)
class _Member:
    """One member of the records: (y, x) of the only group, or (time, level, y, x) of many."""

    place: Place
    arrays: tuple[str, ...]
    member: str

    def __getitem__(self, index: tuple[slice, ...]) -> Any:
        with hdf5(self.place) as root:
            if len(index) == 2:
                return root[self.arrays[0]][index][self.member]
            return np.stack([root[array][index[2:]][self.member] for array in self.arrays[index[0]]])[:, None]
