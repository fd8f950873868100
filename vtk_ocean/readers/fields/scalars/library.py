"""All the fields that some files offer, each opened when it is first asked for by name."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from vtk_ocean.errors import FileError, SettingError
from vtk_ocean.model.field import FieldSource
from vtk_ocean.readers.catalog import Catalog
from vtk_ocean.readers.cf import names
from vtk_ocean.readers.dataset import Dataset, Variable
from vtk_ocean.readers.fields.currents.source import FileCurrents
from vtk_ocean.readers.fields.scalars import choice
from vtk_ocean.readers.fields.scalars.opening import kind_of, open_scalar
from vtk_ocean.readers.fields.scalars.source import FileScalar
from vtk_ocean.readers.fields.scalars.upward_boundaries import with_boundaries
from vtk_ocean.readers.fields.source import FileField
from vtk_ocean.readers.formats.handles import files_kept_open
from vtk_ocean.readers.grids.base import FileGrid
from vtk_ocean.sampling.derived import DensitySource, DerivedSource, SpeedSource
from vtk_ocean.sampling.sea_state import WaveSource
from vtk_ocean.sampling.vorticity import VorticitySource
from vtk_ocean.settings.files import CurrentsSettings
from vtk_ocean.support.notices import warn

OF_CURRENTS = {"speed": SpeedSource, "vorticity": VorticitySource}
DENSITIES = ("density", "sigma0")
_WAVES = ("wave_height", "wave_period", "wave_direction")


@dataclass(eq=False)
class FieldLibrary:
    catalog: Catalog
    settings: CurrentsSettings
    find_currents: Callable[[], FileCurrents | None]  # only if needed, since it may refuse the files
    default_crs: str | None = None
    quiet: bool = False
    _opened: dict[str, FileScalar] = field(default_factory=dict)

    @cached_property
    def currents(self) -> FileCurrents | None:
        with files_kept_open():
            return self.find_currents()

    @property
    def _readable_currents(self) -> FileCurrents | None:
        """Currents that cannot be read are no reason to withhold the other fields."""
        with suppress(FileError):
            return self.currents
        return None

    @cached_property
    def recognised(self) -> list[str]:
        """The names of the quantities that the files hold, such as "temperature"."""
        return [each.name for each in choice.QUANTITIES if choice.candidates(self.catalog, each.name)]

    @property
    def derived(self) -> list[str]:
        """The names of the fields that can be calculated from those, and from the currents."""
        has_water = {"temperature", "salinity"} <= {*self.recognised}
        return [*DENSITIES * has_water, *(OF_CURRENTS if self._readable_currents else ())]

    @property
    def others(self) -> list[str]:
        """The names of the other variables that change with time or depth."""
        chosen = {v.name for name in self.recognised for v in choice.candidates(self.catalog, name)[:1]}
        if currents := self._readable_currents:
            chosen |= {variable.name for variable in currents.series.models}
        varying = (
            variable.name
            for variable in self.catalog.variables()
            if choice.is_field(variable)
            and (len(variable.dims) > 2 or any(map(names.is_time, variable.dims)))
        )
        return [name for name in dict.fromkeys(varying) if name not in chosen]

    @property
    def names(self) -> list[str]:
        """Of all the fields."""
        return [*self.recognised, *self.derived, *self.others]

    @property
    def grids(self) -> list[FileGrid]:
        """Those of the fields that have been opened."""
        return [source.file_grid for source in self._opened.values()]

    def unused_by(self, seabed: Variable | None) -> str | None:
        """The first quantity in a file that has neither the seabed nor the currents."""
        used = [seabed] if seabed else []
        used += self.currents.series.models if self.currents else ()
        for name in ("temperature", "salinity", *["upward"] * (self.currents is None)):
            held = [variable.dataset.variables for variable in choice.candidates(self.catalog, name)]
            if held and not any(variable.name in variables for variable in used for variables in held):
                return name
        return None

    def open(self, name: str) -> FieldSource:
        """A field by the name of a quantity, of a derived field or of a variable, within the region."""
        if not isinstance(name, str):
            raise SettingError(f"`field` must be a name, such as 'temperature', not {name!r}.")
        key, is_variable = name.lower(), any(dataset.named(name) for dataset in self.catalog.kinds)
        if key in OF_CURRENTS and (key == "speed" or not is_variable) and self.currents:
            return OF_CURRENTS[key](self.currents)
        if key in DENSITIES and not is_variable and {"temperature", "salinity"} <= {*self.recognised}:
            return self._density(is_anomaly=key == "sigma0")
        return self.scalar(name)

    def require_currents(self) -> FileCurrents:
        if self.currents is None:
            raise FileError(
                f"No current was recognised: {self.catalog.contents()}. Name it with `current_variables`."
            )
        if not self.quiet:
            self.currents.report.warn()
        return self.currents

    def upward(self) -> FieldSource | None:
        """The vertical velocity that goes with the currents, if the files have one."""
        if self.currents is None:
            return None
        if "upward" not in self.recognised:
            omega = next(
                (v for v in self.catalog.variables() if choice.is_field(v) and choice.is_omega(v)), None
            )
            if omega is not None and self.currents.level_count > 1:
                warn(
                    f"{omega} is left out: it is the flow through the model's layers, not the upward "
                    "velocity. Particles keep their depth, unless the files have w too."
                )
            return None
        try:
            upward = self.scalar("upward")
            _require_same_times(self.currents, upward)
        except (FileError, SettingError) as error:
            warn(f"The upward velocity is left out. {error}")
            return None
        return with_boundaries(upward, self.currents)

    def waves(self) -> WaveSource | None:
        """A wave model's sea state, if the files have its height, its period and its direction."""
        lacking = [name for name in _WAVES if name not in self.recognised]
        if lacking:
            if len(lacking) < len(_WAVES) and not self.quiet:
                words = " and ".join(lacking).replace("_", " ")
                warn(f"No {words} was recognised in {self.catalog}, so its waves do not set the sea.")
            return None
        # Any of several equally good periods or directions will do for a picture.
        height, *others = (self.scalar(choice.candidates(self.catalog, name)[0].name) for name in _WAVES)
        for other in others:
            _require_same_times(height, other)
            _require_same_points(height, other)
        return WaveSource(height, *others)

    def scalar(self, name: str) -> FileScalar:
        """A field that the files store."""
        if name not in self._opened:
            with files_kept_open():
                variable = choice.choose_variable(self.catalog, name)
                if variable is None:
                    raise self._absent(name)
                crs = self.settings.current_crs
                source = open_scalar(variable, name, self.catalog, crs, self.default_crs)
            if not self.quiet:
                source.report.warn()
            self._opened[name] = source.cropped(self.settings.region) if self.settings.region else source
        return self._opened[name]

    def _density(self, is_anomaly: bool) -> DensitySource:
        temperature, salinity = self.scalar("temperature"), self.scalar("salinity")
        _require_same_times(temperature, salinity)
        _require_same_points(temperature, salinity)
        kind = kind_of(temperature.variable)
        if kind is None and not self.quiet:
            warn(f"{temperature.variable} does not say which kind it is, so it is taken as potential.")
        salt = kind_of(salinity.variable)
        if salt is None and "g" in salinity.variable.units.lower() and not self.quiet:
            warn(
                f"{salinity.variable} is in {salinity.variable.units}, but does not say that it is "
                "absolute, so it is taken as practical."
            )
        return DensitySource(temperature, salinity, kind or "potential", salt or "practical", is_anomaly)

    def _absent(self, name: str) -> FileError:
        needs = dict.fromkeys(OF_CURRENTS, "currents") | dict.fromkeys(DENSITIES, "temperature and salinity")
        problem = f"There is no field {name}"
        if name.lower() in needs:
            problem = f"The {name} is calculated from {needs[name.lower()]}, which were not found"
        return FileError(f"{problem}: {self.catalog.contents()}. Choose among those for `field`.")


def stored_basis(source: FieldSource) -> FileField:
    """What a field that a library has opened is read from, or calculated from."""
    basis = source.basis if isinstance(source, DerivedSource) else source
    assert isinstance(basis, FileField)
    return basis


def with_fields(catalog: Catalog, named: Collection[str] | None = ()) -> set[Dataset]:
    """The files that hold a recognised quantity or a variable that was named. None names every variable."""
    lowered = {name.lower() for name in named or ()}
    found = {
        variable.name
        for variable in catalog.variables()
        if variable.name.lower() in lowered
        or (choice.is_field(variable) and (choice.quantity_of(variable) or named is None))
    }
    return {dataset for dataset in catalog.datasets if found & dataset.variables.keys()}


def _require_same_times(first: FileField, second: FileField) -> None:
    a, b = first.timeline, second.timeline
    if str(a.start) != str(b.start) or not np.array_equal(a.steps, b.steps):
        raise FileError(
            f"{first.series.models[0]} and {second.series.models[0]} have different times. Name files of the "
            "same times."
        )


def _require_same_points(first: FileScalar, second: FileScalar) -> None:
    a, b = first.file_grid, second.file_grid
    is_alike = (a.node_count, first.vertical.describe()) == (b.node_count, second.vertical.describe())
    if not (is_alike and np.allclose(a.extent, b.extent)):
        raise FileError(f"{first.variable} and {second.variable} differ in grid or levels. Cut both alike.")
