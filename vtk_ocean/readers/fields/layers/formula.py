"""Recognising a parametric vertical coordinate, and finding the terms of its formula."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vtk_ocean.errors import FileError
from vtk_ocean.readers.cf import units
from vtk_ocean.readers.cf.vertical import formula_terms, is_parametric
from vtk_ocean.readers.dataset import Variable
from vtk_ocean.readers.fields.layers.companions import Surroundings, Water
from vtk_ocean.readers.fields.layers.following import DoubleSigmaLevels, SigmaLevels, StretchedLevels
from vtk_ocean.readers.fields.layers.moving import DatumLevels
from vtk_ocean.readers.fields.levels import Vertical
from vtk_ocean.readers.packing import number
from vtk_ocean.readers.report import ReadReport
from vtk_ocean.support.arrays import Floats


@dataclass(frozen=True)
class Formula:
    """Its terms are found by `formula_terms`, or else by ROMS's names."""

    around: Surroundings
    dim: str  # for a level that has been picked out, the name of its scalar
    axis: Variable | None
    report: ReadReport

    def levels(self) -> Vertical | None:
        """None if the coordinate has no formula. One whose formula is not known is refused."""
        axis, dim = self.axis, self.dim.lower()
        standard = axis.standard_name if axis else ""
        is_roms = dim in ("s_rho", "s_w") and not re.match("ocean_|.*sigma", standard)
        if is_roms or re.fullmatch(r"ocean_s_coordinates?(_g[12])?", standard):
            return self._stretched()
        if axis is None:
            return None
        if standard == "ocean_sigma_z_coordinate":
            return self._sigma_over_z()
        if standard == "ocean_double_sigma_coordinate":
            return self._double_sigma(axis)
        is_sigma = standard.startswith(("ocean_sigma_coordinate", "ocean_sigma/general")) or (
            not re.match("ocean_|atmosphere_|.*density", standard)
            and ("sigma" in standard or "sigma" in self._terms or dim.startswith("sig"))
        )
        sigma = self._variable("sigma") if is_sigma else None
        sigma = sigma if sigma and sigma.sizes == axis.sizes else axis
        if is_sigma and _are_fractions(values := sigma.values(self.dim).ravel()):
            return SigmaLevels(self.dim, np.argsort(np.abs(values)), self._water(), sigma)
        if is_parametric(axis):
            fault = "with values beyond 1" if is_sigma else "whose formula is not known"
            raise FileError(
                f"{self.around.variable} is on the parametric coordinate {axis.name} "
                f"({standard or axis.text('formula_terms')}), {fault}. Interpolate it to depths, or add a "
                "variable of its levels' depths."
            )
        return None

    @cached_property
    def _terms(self) -> dict[str, str]:
        return formula_terms(self.axis)

    @property
    def _count(self) -> int:
        return self.around.variable.sizes.get(self.dim, 1)

    def _sigma_over_z(self) -> DatumLevels:
        """Before CF 1.9, both lists were full, and `nsigma` said where one ends."""
        sigma, height = self._each_level("sigma"), self._each_level("zlev")
        height *= self._metres("zlev") * (-1 if (height > 0).sum() > (height < 0).sum() else 1)
        if np.isfinite(sigma + height).any():
            height[: int(self._required("nsigma"))] = np.nan
        water, critical = self._water(), self._required("depth_c") * self._metres("depth_c")
        return DatumLevels(self.dim, np.arange(self._count), height, sigma, critical, water.surface, water)

    def _double_sigma(self, axis: Variable) -> DoubleSigmaLevels:
        sigma = np.abs(axis.values(self.dim).ravel())
        z1, z2, reference = (abs(self._required(term)) * self._metres(term) for term in ("z1", "z2", "href"))
        order = np.argsort(sigma)
        # The index k_c is of no use after a cut, but both formulas agree where sigma is 1.
        is_upper = sigma <= 1 if sigma.max() > 1 else np.arange(len(sigma)) < self._required("k_c")
        return DoubleSigmaLevels(
            self.dim,
            order,
            self._water(),
            sigma[order],
            is_upper[order],
            z1,
            z2,
            self._required("a"),
            reference,
        )

    def _stretched(self) -> StretchedLevels:
        count, on_interfaces = self._count, self.dim.lower() == "s_w"
        even = _even_interfaces if on_interfaces else _even_layers
        s = self._numbers("s", self.dim, "sc_w" if on_interfaces else "sc_r")
        if s is None or len(s) != count or not _are_fractions(s):
            s = even(count)
        stretching = self._numbers("c", *(("Cs_w",) if on_interfaces else ("Cs_r", "Cs_rho")))
        if stretching is None or not _are_fractions(stretching):
            stretching = self._stretching(s)
        elif len(stretching) != count:  # some layers were cut out, but the curve has them all
            stretching = np.interp(s, even(len(stretching)), np.sort(stretching))
        stored, order = self._variable("depth_c"), np.argsort(-s)
        varying = self.around.on_grid(stored) if stored else None  # MARS3D has one for each node
        critical = varying or self._required("depth_c", "hc") * self._metres("depth_c")
        return StretchedLevels(
            self.dim, order, self._water(), self._form, s[order], stretching[order], critical
        )

    @cached_property
    def _form(self) -> int:
        """Vtransform is what the model ran with, while a standard name may have been added later."""
        variable, standard = self.around.variable, self.axis.standard_name if self.axis else ""
        form = self._number("", "Vtransform")
        if form not in (None, 1, 2):
            raise FileError(f"{variable} has Vtransform {form:g}, and only ROMS's 1 and 2 are known.")
        if form or standard.endswith("g2") or variable.dataset.text("vertcoordtype").upper() == "NEW":
            return int(form or 2)
        if not standard:
            self.report.assume(f"{variable} states no Vtransform, so ROMS's first is assumed.")
        return 0 if standard == "ocean_s_coordinate" and self.dim.lower() not in ("s_rho", "s_w") else 1

    def _stretching(self, s: Floats) -> Floats:
        """For files without Cs_r: ROMS's curves 1 and 4 from their parameters, or else from Cs_w."""
        a, b = self._number("a", "theta_s"), self._number("b", "theta_b")
        kind = self._number("", "Vstretching") or (4 if self._form == 2 else 1)
        if a is None or b is None or kind not in (1, 4):
            between = self._numbers("", "Cs_w")
            if between is None:
                raise self._missing(self._terms.get("c", "Cs_r"))
            self.report.assume(
                f"{self.around.variable} has no Cs_r, so its levels are put halfway between those of Cs_w."
            )
            return np.interp(s, _even_interfaces(len(between)), np.sort(between))
        a = max(a, 1e-4)  # where the curves have reached their limits for no stretching
        if kind == 1:
            surface, bottom = np.sinh(a * s) / np.sinh(a), (np.tanh(a * (s + 0.5)) / np.tanh(a / 2) - 1) / 2
            return (1 - b) * surface + b * bottom
        curve = (1 - np.cosh(a * s)) / (np.cosh(a) - 1)
        return np.expm1(b * curve) / -np.expm1(-b) if b > 0 else curve

    def _water(self) -> Water:
        stated = self._terms.get("depth", "h")
        floor = self.around.floor(stated)
        if floor is None:
            raise self._missing(f"the model's depth {stated}")
        surface = self.around.surface(self._terms.get("eta", ""))
        if surface is None and "eta" in self._terms:
            self.report.assume(
                f"The levels of {self.around.variable} move with {self._terms['eta']}, which no file "
                "holds, so the sea is taken to be at rest."
            )
        return Water.between(floor, surface, self.around.grid, floor.name == self._terms.get("depth"))

    def _variable(self, term: str, *usual: str) -> Variable | None:
        return self.around.catalog.find([self._terms.get(term, ""), *usual], self.around.variable)

    def _metres(self, term: str) -> float:
        found = self._variable(term)
        if found:
            units.require_plain(found)
        return (units.factor(found.units, "m") if found else None) or 1.0

    def _numbers(self, term: str, *usual: str) -> Floats | None:
        """A small variable or, as CROCO has it, a global attribute."""
        if found := self._variable(term, *usual):
            return found.values().ravel()
        wanted = {name.lower() for name in (self._terms.get(term, ""), *usual)}
        for dataset in self.around.catalog.nearest_first(self.around.variable.dataset):
            for name in dataset.attrs.keys() & wanted:
                return np.array([number(value, np.nan) for value in np.ravel(dataset.attrs[name])])
        return None

    def _each_level(self, term: str) -> Floats:
        values = self._numbers(term)
        if values is None or len(values) != self._count:
            raise self._missing(self._terms.get(term, term))
        return values

    def _number(self, term: str, *usual: str) -> float | None:
        values = self._numbers(term, *usual)
        known = np.unique(values[np.isfinite(values)]) if values is not None else np.empty(0)
        if len(known) > 1:
            name = self._terms.get(term, (*usual, term)[0])
            raise FileError(
                f"The levels of {self.around.variable} need one number for {name}, which has several."
            )
        return float(known[0]) if len(known) else None

    def _required(self, term: str, *usual: str) -> float:
        value = self._number(term, *usual)
        if value is None:
            raise self._missing(self._terms.get(term, (*usual, term)[0]))
        return value

    def _missing(self, what: str) -> FileError:
        return FileError(
            f"{self.around.variable} is on levels that follow the seabed, whose depths need {what}. Name the "
            "file that holds it too, such as the model's grid file."
        )


def _are_fractions(values: Floats) -> bool:
    return bool((np.abs(values) <= 1.001).all())


def _even_layers(count: int) -> Floats:
    """ROMS's s at the middle of each layer, from the seabed up."""
    return (np.arange(count) + 0.5) / count - 1


def _even_interfaces(count: int) -> Floats:
    return np.linspace(-1, 0, count)
