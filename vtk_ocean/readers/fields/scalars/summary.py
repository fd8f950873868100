"""The fields that some files offer, for `vtk-ocean info`."""

from typing import Any

from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.readers.fields.scalars.choice import is_field
from vtk_ocean.readers.fields.scalars.library import FieldLibrary
from vtk_ocean.readers.fields.unreadable import unreadable


def summarise_fields(library: FieldLibrary, is_alone: bool) -> dict[str, Any] | None:
    """Each recognised quantity in a line, then the names of the derived fields and of the other variables.

    With no seabed and no currents beside them, those that never change are listed too.
    """
    facts: dict[str, Any] = {}
    assumed: list[str] = []
    for name in library.recognised:
        try:
            source = library.scalar(name)
        except (FileError, SettingError) as error:
            facts[name] = f"cannot be read: {error}"
            continue
        timeline, levels = source.timeline, source.level_count
        times = " to ".join(dict.fromkeys(map(timeline.label, timeline.steps[[0, -1]])))
        facts[name] = (
            f"{source.variable}: {source.label.lower()}, {source.units}; {source.file_grid.kind}; "
            f"{levels} level{'s' * (levels > 1)}; {times}"
        )
        assumed += source.report.assumed
    faults = unreadable(library.catalog)
    every = (variable.name for variable in library.catalog.variables() if is_field(variable))
    others = dict.fromkeys(every) if is_alone and not facts else library.others
    lists = {
        "derived": library.derived,
        "other_variables": [name for name in others if name not in faults],
        "left_out": [f"{name}: {fault}" for name, fault in faults.items()],
    }
    if not (facts or any(lists.values())):
        return None
    return facts | lists | {"assumed": list(dict.fromkeys(assumed))}
