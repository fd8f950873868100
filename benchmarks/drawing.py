"""Frame times beside plain PyVista, and memory over a long movie.

The scene is the 2049 x 2049 crop of ETOPO5, and the camera turns between frames. Each side has its own
defaults, anti-aliasing included, and each frame is waited for. Name `overview`, `close` or `memory` to run
only that part.
"""

import itertools
import sys
from collections.abc import Callable

import numpy as np
import pyvista as pv
from measure import alone, etopo5, memory, print_table, seconds

import vtk_ocean as vo
from vtk_ocean.convert.cameras import aim
from vtk_ocean.convert.datasets import fill_image
from vtk_ocean.geo.frame import Frame, metres_per_degree
from vtk_ocean.geo.view import View
from vtk_ocean.model.dem import Dem
from vtk_ocean.render.framing import overview
from vtk_ocean.scene.opengl import require_opengl

SIZE = (1280, 720)
MOVIE_FRAMES, WARMING_FRAMES = 2000, 250


def pacific(exaggeration: float | None = None) -> Dem:
    spacing = tuple(float(metres) / 12 for metres in metres_per_degree(0))
    dem = Dem(etopo5(2049), (-1024 * spacing[0], -1024 * spacing[1]), spacing)
    dem.frame = Frame.about("EPSG:4326", 202, 0).exaggerated(exaggeration or dem.suggested_exaggeration())
    return dem


def plain(dem: Dem, size: tuple[int, int], anti_aliasing: bool = True) -> pv.Plotter:
    plotter = pv.Plotter(off_screen=True, window_size=size)
    if not anti_aliasing:
        plotter.disable_anti_aliasing()
    warped = fill_image(pv.ImageData(), dem).warp_by_scalar(factor=dem.frame.exaggeration)
    plotter.add_mesh(warped, show_scalar_bar=False)
    return plotter


def ours(dem: Dem, size: tuple[int, int], sea: bool, draft: bool = False) -> pv.Plotter:
    plotter = pv.Plotter(off_screen=True, window_size=size)
    plotter.ocean.add_seabed(fill_image(pv.ImageData(), dem), exaggeration=dem.frame.exaggeration)
    if sea:
        plotter.ocean.add_sea()
    plotter.ocean.draft = draft
    return plotter


def turning(plotter: pv.Plotter, dem: Dem, view: View | None = None) -> Callable[[], None]:
    aim(plotter.camera, view or overview(dem, plotter.window_size))
    plotter.camera_set = True
    plotter.show(auto_close=False)

    def frame() -> None:
        plotter.camera.Azimuth(2)
        plotter.renderer.ResetCameraClippingRange()
        plotter.render()
        plotter.render_window.WaitForCompletion()

    return frame


def whole() -> None:
    dem = pacific()
    rivals = {
        "Plain PyVista": plain(dem, SIZE),
        "Plain PyVista, no anti-aliasing": plain(dem, SIZE, anti_aliasing=False),
        "Seabed": ours(dem, SIZE, sea=False),
        "Seabed and sea": ours(dem, SIZE, sea=True),
        "Seabed and sea, draft": ours(dem, SIZE, sea=True, draft=True),
        "Seabed and sea, 1920 x 1080": ours(dem, (1920, 1080), sea=True),
    }
    compare("overview", dem, rivals)


def close() -> None:
    """From a tenth of the DEM's width up and a fifth of it back, so that seabed fills the picture."""
    dem = pacific(exaggeration=3)
    view = View((0, -0.2 * dem.width, 0.1 * dem.width), (0, 0, 0), (0, 0, 1))
    rivals = {
        "Plain PyVista": plain(dem, SIZE),
        "Seabed": ours(dem, SIZE, sea=False),
        "Seabed and sea": ours(dem, SIZE, sea=True),
    }
    compare("close and oblique", dem, rivals, view, repeats=15)


def compare(
    title: str, dem: Dem, rivals: dict[str, pv.Plotter], view: View | None = None, repeats: int = 5
) -> None:
    times = seconds(*(turning(each, dem, view) for each in rivals.values()), repeats=repeats)
    report = rivals["Seabed"].render_window.ReportCapabilities().splitlines()
    print(next(line for line in report if "renderer string" in line))
    print_table(
        [f"1280 x 720, {title}, vertical x{dem.frame.exaggeration:g}", "ms", "Frames/s", "Times faster"],
        [
            [name, f"{1000 * time:.0f}", f"{1 / time:.1f}", f"{times[0] / time:.1f}"]
            for name, time in zip(rivals, times, strict=True)
        ],
    )


def movie_memory() -> list[int]:
    """The sample's whole scene in a small picture: round the overview and down the route, again and again."""
    require_opengl()
    dem, currents = vo.read_bathymetry("data/more_bathymetry.nc"), vo.read_currents("data/more_currents.nc")
    route = vo.plan_route(dem, "data/more_route.csv")
    plotter = pv.Plotter(off_screen=True, window_size=(320, 180))
    ocean = plotter.ocean
    ocean.add_seabed(dem), ocean.add_sea(), ocean.add_currents(currents), ocean.add_route(route)
    cameras, readings = itertools.cycle(["overview", "outside"]), []
    for frame in range(WARMING_FRAMES + MOVIE_FRAMES + 1):
        if frame % 125 == 0:
            ocean.set_camera(next(cameras))
        plotter.camera.Azimuth(1.1)
        ocean.draw(route.duration * (frame * np.pi / 400 % 1))
        if frame >= WARMING_FRAMES and (frame - WARMING_FRAMES) % 500 == 0:
            readings.append(memory())
    return readings


def long_movie() -> None:
    readings = alone(movie_memory)[0]
    print_table(["Frames", "Resident MB"], [[500 * i, round(size / 1e6)] for i, size in enumerate(readings)])


if __name__ == "__main__":
    require_opengl()
    parts = {"overview": whole, "close": close, "memory": long_movie}
    for name in sys.argv[1:] or parts:
        parts[name]()
