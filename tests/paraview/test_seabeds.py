"""ParaView's reader takes several seabeds, each with its own offset, and its terrain takes a drape."""

from pathlib import Path

import numpy as np

from tests.readers.writing import METRES, axes, north_up, write, write_tiff
from tests.terrain.test_streaming import rough
from tests.terrain.test_streaming import write_tiff as write_streamed_tiff


def test_two_seabeds_make_one_image_and_one_mesh_and_take_a_drape(paraview):
    red = np.tile(np.uint8([255, 0, 0])[:, None, None], (4, 4))
    write_tiff(paraview.folder / "red.tif", red, north_up(499_000, 3_985_000, 500))
    for name, reach, height in (("wide", 0.005, -80.0), ("fine", 0.001, -30.0)):
        grid = axes(*np.linspace((-123 - reach, 36 - reach), (-123 + reach, 36 + reach), 20).T)
        write(paraview.folder / f"{name}.nc", grid, elevation=("lat lon", height, METRES))

    def inside(pv):
        def heights(source):
            source.UpdatePipeline()
            data = source.GetClientSideObject().GetOutputDataObject(0)
            return set(np.array(data.GetPointData().GetArray("elevation")).round(3).tolist())

        reader = pv.OceanBathymetryReader(FileName=[str(Path(n).resolve()) for n in ("wide.nc", "fine.nc")])
        reader.PerFile = ["fine.nc:vertical_offset=-2"]
        assert heights(reader) == {-80, -32}
        assert heights(pv.ROAMTerrain(Input=reader, MaxError=0.1)) == {-80, -32}
        pv.show(pv.ROAMTerrain(Input=reader, Drape=str(Path("red.tif").resolve())))
        pv.look((0, -900, 1200), (0, 0, 0))
        red, green, blue = np.moveaxis(pv.picture(), -1, 0)
        assert np.mean(red > green + blue + 100) > 0.05

    paraview.run(inside)


def test_a_large_seabed_is_streamed_and_a_picture_waits_for_it(paraview):
    write_streamed_tiff(paraview.folder / "large.tif", rough((400, 400), 1) - 40)

    def inside(pv):
        pictures = []
        for memory in (2, 0.004):
            reader = pv.OceanBathymetryReader(FileName=str(Path("large.tif").resolve()), Memory=memory)
            reader.Positive, reader.Exaggeration = "up", 3
            pv.show(terrain := pv.ROAMTerrain(Input=reader))
            pv.look((0, -700, 900), (0, 0, -100))
            grey = pv.picture().mean(axis=-1)
            pictures.append((grey[:, 4:] - grey[:, :-4]).ravel())
            assert np.diff(np.unique(pv.points(terrain)[:, 0])).min() == 20  # the file's own step
            pv.Hide(terrain)
        assert pv.output(reader).GetNumberOfPoints() < 20_000
        assert np.corrcoef(pictures)[0, 1] > 0.9

    paraview.run(inside)
