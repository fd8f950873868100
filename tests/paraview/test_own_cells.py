"""In ParaView too, promises hold against the file, and dry land is land."""

import json
from pathlib import Path

import numpy as np

from tests.readers.irregular import irregular
from tests.readers.test_dry_land import QATTARA, bowl
from tests.readers.writing import METRES, axes, flow, write
from vtk_ocean.cli.paraview import _scene
from vtk_ocean.settings.files import FileSettings
from vtk_ocean.settings.route import PathSettings


def test_a_mesh_keeps_the_files_nodes_and_a_depression_is_dry(paraview):
    sea = irregular("curvilinear", paraview.folder / "sea.nc", 0)
    np.save(paraview.folder / "heights.npy", sea.heights)
    bowl(paraview.folder / "qattara.nc", QATTARA, -130)

    def inside(pv):
        def point_array(source, name):
            source.UpdatePipeline()
            return np.array(source.GetClientSideObject().GetOutputDataObject(0).GetPointData().GetArray(name))

        terrain = pv.ROAMTerrain(Input=pv.OceanBathymetryReader(FileName=str(Path("sea.nc").resolve())))
        terrain.MaxError, terrain.ShoalSafe = 0, True
        np.testing.assert_allclose(
            np.sort(point_array(terrain, "elevation")), np.sort(np.load("heights.npy"), None), atol=1e-6
        )
        assert point_array(
            pv.OceanBathymetryReader(FileName=str(Path("qattara.nc").resolve())), "dry_land"
        ).any()

    paraview.run(inside)


def test_regional_currents_open_on_a_world_whose_dry_land_paraview_colours_as_land(paraview):
    lon, lat = np.arange(-180, 180, 0.25), np.arange(-60, 70, 0.25)
    basin = np.hypot(lon - QATTARA[0], lat[:, None] - QATTARA[1]) < 0.8
    heights = np.where(basin, -100.0, np.where((lat[:, None] < 31) & (lat[:, None] > 20), 200, -3000))
    write(paraview.folder / "world.nc", axes(lon, lat), z=("lat lon", heights, METRES))
    write(paraview.folder / "flow.nc", axes(np.arange(24.0, 31), np.arange(32.0, 36)), flow(0.5))
    scene = _scene(
        [paraview.folder / "world.nc", paraview.folder / "flow.nc"], FileSettings(), PathSettings()
    )
    (paraview.folder / "scene.json").write_text(json.dumps(scene))

    def inside(pv):
        import json

        from vtk_ocean_link.opening import open_scene

        import vtk_ocean as vo

        view = pv.view
        open_scene(**json.loads(Path("scene.json").read_text()))
        red, green, _ = np.moveaxis(pv.picture("opened.png")[:, 120:340], -1, 0)
        assert ((red > 200) & (green < 200)).mean() > 0.002  # arrows

        seabed = pv.FindSource("Bathymetry")
        assert 20 < seabed.Region[0] < seabed.Region[1] < 35
        seabed.Region = [20, 35, 25, 40]
        seabed.UpdatePipeline()
        about = pv.output(seabed).GetFieldData()
        frame = vo.Frame.from_json(about.GetAbstractArray("ocean_frame").GetValue(0))
        pv.GetDisplayProperties(pv.FindSource("Terrain")).Representation = "Surface"
        x, y = map(float, frame.to_scene(27.5, 29.6))
        view.CameraParallelProjection, view.CameraParallelScale, view.CameraViewUp = 1, 2e5, (0, 1, 0)
        pv.look((x, y, 1e6), (x, y, 0))
        red, green, blue = np.median(pv.picture("basin.png")[150:170, 230:250], axis=(0, 1))
        assert green > max(red, blue) + 10

    paraview.run(inside)
