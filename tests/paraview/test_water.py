import netCDF4
import numpy as np
import pytest

from tests.paraview.test_server import server  # noqa: F401


@pytest.fixture
def stormy(paraview):
    """With a wave model in its folder. The height is the longitude at first, and grows by 1 m an hour."""
    with netCDF4.Dataset(paraview.folder / "waves.nc", "w") as file:
        for name, values, unit in (
            ("time", [0, 3], "hours since 2016-01-14"),
            ("lat", [60, 65], "degrees_north"),
            ("lon", [0, 9], "degrees_east"),
        ):
            file.createDimension(name, 2)
            file.createVariable(name, "f8", name)[:] = values
            file[name].units = unit
        height = np.add.outer([0, 3], [[0, 9]] * 2)
        for name, value, unit in (("VHM0", height, "m"), ("VTPK", 10, "s"), ("VMDR", 200, "degree")):
            file.createVariable(name, "f4", ("time", "lat", "lon"))[:] = value
            file[name].units = unit
    return paraview


def test_fields_in_paraview(stormy):
    stormy.run(fields)


def test_fields_and_waves_on_a_server(stormy, server):  # noqa: F811
    stormy.run(on_a_server, server, program="pvpython")


def fields(pv):
    from vtk_ocean.convert.datasets import frame_of
    from vtk_ocean.render.overlays.figure import figure_of
    from vtk_ocean.sampling.field import Field

    water_file = pv.currents_file.replace("currents", "water")
    both = pv.OceanCurrentsReader(FileNames=[pv.currents_file, water_file], Region=[4.4, 5.2, 62.6, 63.1])
    assert list(both.PointArrayStatus) == ["temperature", "salinity"]
    assert "vorticity" in both.PointArrayStatus.Available
    both.PointArrayStatus = ["temperature", "density"]
    assert {"u", "v"} <= set(both.GetProperty("UVariableChoices"))
    both.Set(UVariable="u", VVariable="v")
    aligned = pv.AlignCurrents(Input=both, Seabed=pv.dem)
    contour = pv.Contour(Input=aligned, ContourBy=["POINTS", "temperature"], Isosurfaces=[8.0])
    contour.UpdatePipeline()
    assert contour.GetDataInformation().GetNumberOfCells() > 1000
    assert 1025 < contour.PointData["density"].GetRange()[1] < 1029 and contour.PointData["salinity"] is None

    water = pv.OceanFieldReader(FileNames=[water_file], Region=[4.0, 5.4, 62.4, 63.3])
    assert list(water.TimestepValues) == [0, 3600, 7200]
    aligned = pv.AlignCurrents(Input=water, Seabed=pv.dem)
    across = pv.Slice(Input=aligned)
    across.UpdatePipeline()
    assert 3 < across.PointData["temperature"].GetRange()[0] < 9

    frame = frame_of(pv.output(aligned))
    x, y = map(float, frame.to_scene(4.2, 63.1))
    cast = pv.PlotOverLine(Input=aligned, Point1=[x, y, -5 * frame.exaggeration], Resolution=28)
    cast.Point2 = [x, y, -285 * frame.exaggeration]
    cast.UpdatePipeline()
    wanted = Field(water.GetClientSideObject().source).sample(4.2, 63.1, np.linspace(5, 285, 29))
    np.testing.assert_allclose(pv.array(cast, "temperature"), wanted, atol=0.002)

    level = pv.OceanSlice(Input=water, Seabed=pv.dem, Slice=[50], Field="salinity")
    section = pv.OceanSection(Input=water, Seabed=pv.dem, Section=[4.0, 63.2, 5.2, 62.5])
    under_path = pv.OceanSection(Input=water, Seabed=pv.dem, Path=pv.path)
    thermocline = pv.OceanIsosurface(Input=water, Seabed=pv.dem, Isosurface=[8], IsosurfaceBy="salinity")
    for each in (under_path, thermocline):
        each.UpdatePipeline()
        assert each.GetDataInformation().GetNumberOfCells() > 1000
    pv.show(pv.terrain, pv.sea)
    titles = [pv.GetScalarBar(pv.show(each, legends=True).LookupTable, pv.view) for each in (section, level)]
    before = pv.picture()
    assert titles[0].WindowLocation != titles[1].WindowLocation
    assert titles[0].Title.startswith("Temperature, °C\npotential\n")
    assert titles[1].Title.startswith("Salinity, psu\nat 50 m\n2016-01-14\n00:00")
    pv.animation.AnimationTime = 7200
    assert (pv.picture() != before).any() and "02:00" in titles[1].Title
    level.Set(FieldCmap="autumn", Clim=[50, 60])
    assert (pv.picture() == (255, 0, 0)).all(axis=-1).mean() > 0.01

    pv.sea.WaveFiles = ["waves.nc"]
    pv.look((x, y - 5e4, 3e4), (x, y, 0))
    pv.picture()
    said = [text for overlay in figure_of(pv.view.GetRenderer()).overlays for text in overlay.texts]
    assert {"Sea state 7: high", "6.2 m, 10.0 s, from 200°", "2016-01-14 02:00 UTC"} <= set(said), said


def on_a_server(pv):
    from vtk_ocean.render.overlays.figure import figure_of

    water = pv.OceanFieldReader(FileNames=[pv.currents_file.replace("currents", "water")])
    level = pv.OceanSlice(Input=water, Seabed=pv.dem, Slice=[50], FieldCmap="autumn", Clim=[50, 60])
    pv.sea.WaveFiles = ["waves.nc"]
    pv.show(pv.terrain, pv.sea)
    legend = pv.GetScalarBar(pv.show(level, legends=True).LookupTable, pv.view)
    pv.view.RemoteRenderThreshold, heights = 1e5, []
    for time in (0, 7200):
        pv.animation.AnimationTime = time
        assert (pv.picture("client.png") == (255, 0, 0)).all(axis=-1).mean() > 0.1
        said = [text for overlay in figure_of(pv.view.GetRenderer()).overlays for text in overlay.texts]
        heights += [float(text.split()[0]) for text in said if text.endswith("from 200°")]
    assert abs(heights[1] - heights[0] - 2) < 0.11 and "at 50 m\n2016-01-14\n02:00" in legend.Title
    pv.view.RemoteRenderThreshold = 0
    assert (pv.picture("server.png") == (255, 0, 0)).all(axis=-1).mean() > 0.1
