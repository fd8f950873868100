"""`dem.ocean`, on PyVista's image data."""

from typing import Unpack

import pyvista as pv
from numpy.typing import ArrayLike

from vtk_ocean.algorithms.roam_terrain import RoamTerrainArguments, RoamTerrainFilter
from vtk_ocean.convert.own_seabed import elevations
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.terrain import TerrainSettings
from vtk_ocean.support.arrays import Floats


@pv.register_dataset_accessor("ocean", pv.ImageData)
class OceanAccessor:
    """One-line forms of the algorithms, for a DEM."""

    def __init__(self, dem: pv.ImageData) -> None:
        self._dem = dem

    @lists_settings(TerrainSettings)
    def roam(self, **settings: Unpack[RoamTerrainArguments]) -> pv.PolyData:
        """The seabed as triangles, by `RoamTerrainFilter`.

        Returns
        -------
        pyvista.PolyData
            With true heights in metres in the point array `elevation`.

        Examples
        --------
        >>> dem = vo.read_bathymetry("data/more_bathymetry.nc")
        >>> dem.ocean.roam(max_triangles=5000).n_cells <= 5000
        True
        """
        return pv.wrap(RoamTerrainFilter(**settings)(self._dem))

    def elevation_at(self, lon: ArrayLike, lat: ArrayLike) -> Floats:
        """The seabed's height at some places: that of its file, even where the image is only a copy.

        Parameters
        ----------
        lon, lat : array_like
            WGS 84 degrees.

        Returns
        -------
        ndarray
            Metres, up from sea level; NaN outside the grid and in its holes.

        Examples
        --------
        >>> bool(vo.read_bathymetry("data/more_bathymetry.nc").ocean.elevation_at(4.8, 62.9) < -100)
        True
        """
        return elevations(self._dem, lon, lat)
