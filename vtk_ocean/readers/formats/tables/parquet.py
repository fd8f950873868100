"""A Parquet table, as Parcels writes it from version 4: a row for each particle and time."""

from pathlib import Path
from typing import Any

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf.times import EPOCH
from vtk_ocean.readers.dataset import Dataset
from vtk_ocean.readers.formats.extra import needed


def open_parquet(path: Path) -> Dataset:
    pa, pq = (needed(module, str(path)) for module in ("pyarrow", "pyarrow.parquet"))
    try:
        table = pq.read_table(path)
    except (pa.ArrowException, OSError) as error:
        raise FileError(f"Cannot read {path} ({error}). Download or copy it again.") from error
    if not table.num_rows:
        raise FileError(f"{path} has no rows. Write it again.")
    dataset, sizes = Dataset(str(path), path.resolve(), _attributes(table.schema)), {"row": table.num_rows}
    for field, column in zip(table.schema, table.columns, strict=True):
        values, attrs = column.to_numpy(), _attributes(field)
        if values.dtype.kind == "M":
            seconds = values.astype("datetime64[us]").astype("int64") / 1e6
            dataset.add(field.name, sizes, seconds, attrs | {"units": EPOCH})
        elif values.dtype.kind in "iufb":
            dataset.add(field.name, sizes, values, attrs)
        else:
            dataset.add_text(field.name, sizes, values, attrs)
    return dataset


def _attributes(holder: Any) -> dict[str, str]:
    stored = (holder.metadata or {}).items()
    return {name.decode(errors="replace"): value.decode(errors="replace") for name, value in stored}
