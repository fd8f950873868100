"""The terrain's costs, and its peers with their true errors: `python benchmarks/terrain.py [PART...]`.

Every run goes through a new `RoamTerrainFilter`, on crops of ETOPO5 at 50 m. Larger DEMs mirror the crop.
"""

import ctypes
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import cycle
from pathlib import Path

import meshoptimizer
import numpy as np
import pydelatin
import pymartini
import pyvista as pv
from measure import alone, etopo5, memory, print_table, seconds
from vtkmodules.vtkFiltersCore import vtkQuadricDecimation
from vtkmodules.vtkFiltersHybrid import vtkGreedyTerrainDecimation

import vtk_ocean as vo
from vtk_ocean.scene.opengl import require_opengl
from vtk_ocean.support.compile_notice import COMPILING

sys.path.append(str(Path(__file__).parents[1]))
from tests.terrain import meshcheck

ERROR = 50.0
SIZE = (1280, 720)
IN_VIEW = 200_000  # triangles
SPACING = 500.0  # metres, which makes ETOPO5 as steep as an exaggeration of 18 would
TRUE_SPACING = 9260.0  # metres: five minutes of arc
PAUSE = 6  # seconds, in which a virtual machine may hand its free memory back to its host
M_TRIM_THRESHOLD, M_MMAP_MAX, M_ARENA_MAX = -1, -4, -8  # of glibc's malloc.h


def heights(side):
    crop = 1025 if side in (1025, 3241) else 2049  # ten times a crop is made of that same crop
    return np.pad(etopo5(crop), (0, side - crop), "reflect")


def image_of(z, spacing=1.0):
    image = pv.ImageData(dimensions=(z.shape[1], z.shape[0], 1), spacing=(spacing, spacing, 1))
    image["elevation"] = z.ravel()
    return image


def roam(image, **settings):
    return vo.RoamTerrainFilter(max_error=ERROR, **settings)(image)


def martini(z):
    places, triangles = pymartini.Martini(len(z)).create_tile(z).get_mesh(ERROR)
    return places.reshape(-1, 2), triangles.reshape(-1, 3)


def against_martini():
    z = heights(2049)
    image = image_of(z)
    ours, theirs = seconds(lambda: roam(image), lambda: martini(z))
    share = roam(image).GetNumberOfCells() / len(martini(z)[1])
    timing = f"{theirs / ours:.1f} times faster ({ours * 1e3:.0f} and {theirs * 1e3:.0f} ms)"
    yield "DEM to mesh, 2049 x 2049, beside pymartini", timing
    yield "Its triangles", f"{share:.3f} of pymartini's"


def against_delatin():
    z = heights(1025)
    image = image_of(z)
    ours, theirs = seconds(lambda: roam(image, thin=True), lambda: pydelatin.Delatin(z, max_error=ERROR))
    share = roam(image, thin=True).GetNumberOfCells() / len(pydelatin.Delatin(z, max_error=ERROR).triangles)
    timing = f"{theirs / ours:.1f} times faster ({ours * 1e3:.0f} and {theirs * 1e3:.0f} ms)"
    yield "`thin=True`, 1025 x 1025, beside pydelatin", timing
    yield "Its triangles", f"{share:.3f} of pydelatin's"


def flight(side):
    """A function that moves a camera and meshes for it, with the pixel error that gives 200k triangles."""
    width = (side - 1) * SPACING
    camera = pv.Camera()
    camera.position, camera.focal_point = (
        (0.5 * width, -0.1 * width, 0.25 * width),
        (0.5 * width, 0.45 * width, 0),
    )
    camera.up = (0, 0, 1)
    terrain = vo.RoamTerrainFilter(camera=camera, viewport=SIZE)
    terrain.connect(0, image_of(heights(side), SPACING))
    for _ in range(12):
        terrain.pixel_error *= (terrain().GetNumberOfCells() / IN_VIEW) ** 0.5
    turns = cycle([0.5] * 4 + [-0.5] * 4)

    def move():
        camera.Azimuth(next(turns))
        terrain.Update()

    return move, terrain


def camera_moves():
    (large, terrain), (small, _) = flight(4097), flight(1025)
    require_opengl()
    plotter = pv.Plotter(off_screen=True, window_size=SIZE)
    plotter.disable_anti_aliasing()
    mesh = pv.wrap(terrain())
    plotter.add_mesh(mesh, show_scalar_bar=False)
    plotter.camera = terrain.camera.copy()
    plotter.reset_camera_clipping_range()
    plotter.show(auto_close=False)

    def draw():
        plotter.render_window.Render()
        plotter.render_window.WaitForCompletion()

    move, small_move, drawing = seconds(large, small, draw, repeats=24)
    plotter.close()
    timing = f"{move / drawing:.2f} of drawing them ({move * 1e3:.1f} and {drawing * 1e3:.0f} ms)"
    measure = f"A camera move to {mesh.n_cells:,} triangles, 4097 x 4097"
    yield measure, timing
    yield "Beside the same on 1025 x 1025", f"{move / small_move:.2f} times"


def working_bytes(side, with_camera=False):
    """The peak of one run, less the heights and the output."""
    settings = {"camera": flight(1025)[1].camera} if with_camera else {}
    roam(image_of(heights(1025)[:200, :200].copy()), **settings)
    image = image_of(heights(side), SPACING)
    ctypes.CDLL(None).malloc_trim(0)  # or the run would reuse freed pages unseen
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from here
    before = memory()
    output = roam(image, **settings)
    return memory("VmHWM") - before - 1024 * output.GetActualMemorySize()


def working_memory():
    for name, with_camera in (("", False), (", with a camera", True)):
        each = alone(working_bytes, 4097, with_camera)[0] / 4097**2
        measure = f"Memory besides heights and output{name}"
        yield measure, f"{each:.1f} bytes a sample"


def growth():
    for sides in ((1025, 3241), (2049, 6480)):
        used = [alone(working_bytes, side)[0] for side in sides]
        times = seconds(*(partial(roam, image_of(heights(side))) for side in sides))
        for name, (small, large) in (("Time", times), ("Memory", used)):
            measure = f"{name} at ten times the samples of {sides[0]} x {sides[0]}"
            yield measure, f"{large / small:.1f} times"


def costs(keep_freed, pause, repeats):
    """At 2049 and 6480 in turn, the medians of wall, user and system milliseconds, and of page faults."""
    if keep_freed:  # glibc's malloc then takes everything from one heap, and never shrinks that
        for option, value in ((M_ARENA_MAX, 1), (M_MMAP_MAX, 0), (M_TRIM_THRESHOLD, -1)):
            ctypes.CDLL(None).mallopt(option, value)

    def counters():
        used = resource.getrusage(resource.RUSAGE_SELF)
        return np.array([time.perf_counter() * 1e3, used.ru_utime * 1e3, used.ru_stime * 1e3, used.ru_minflt])

    def cost(image):
        time.sleep(pause)
        before = counters()
        roam(image)
        return counters() - before

    images = [image_of(heights(side)) for side in (2049, 6480)]
    for image in images:
        roam(image)
    return np.median([[cost(image) for image in images] for _ in range(repeats)], axis=0)


def growth_in_detail():
    for name, *case in (
        ("Returned to the system", False, 0, 5),
        (f"Returned, and {PAUSE} s pass", False, PAUSE, 1),
        (f"Kept by the process, and {PAUSE} s pass", True, PAUSE, 1),
    ):
        small, large = alone(costs, *case)[0]
        pairs = (f"{a:,.0f} and {b:,.0f}" for a, b in zip(small, large, strict=True))
        yield name, *pairs, f"{large[0] / small[0]:.1f}"


def first_touch():
    """NumPy alone, on as much memory as the largest mesh takes."""
    for name, pause in (("just", 0), (f"{PAUSE} s", PAUSE)):
        np.ones(10**9, np.uint8)
        time.sleep(pause)
        start = time.perf_counter()
        np.ones(10**9, np.uint8)
        yield f"NumPy fills 1 GB, {name} after freeing as much", f"{time.perf_counter() - start:.2f} s"


FIRST_USE = """
import time, numpy as np
from vtkmodules.vtkRenderingCore import vtkCamera
from vtk_ocean.convert.datasets import Dem, fill_image, vtkImageData
image = fill_image(vtkImageData(), Dem(np.random.default_rng(0).normal(size=(50, 60)).astype("f4")))
start = time.perf_counter()
from vtk_ocean import RoamTerrainFilter
RoamTerrainFilter(camera=vtkCamera())(image)
RoamTerrainFilter(max_error=1, thin=True, shoal_safe=True, keep_coastline=True)(image)
print(time.perf_counter() - start)
"""


def compiling():
    """Every kernel, numba's import included, in a copy of the package that has no room for a cache."""
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "vtk_ocean")
        shutil.copytree(Path(vo.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
        for module in package.rglob("__init__.py"):
            (module.parent / "__pycache__").touch()  # a file in the way stops even root from writing there
        environment = {**os.environ, "XDG_CACHE_HOME": folder, "NUMBA_CACHE_DIR": ""}
        command = [sys.executable, "-c", FIRST_USE]
        cold, warm = (
            subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
            for _ in range(2)
        )
    assert COMPILING in cold.stderr and not warm.stderr, "only the first run should compile"
    first, later = float(cold.stdout), float(warm.stdout)
    yield "Compiling for a camera and for a thinned, shoal-safe export, with numba's import", f"{first:.1f} s"
    yield "The same from the cache, in a read-only install", f"{later:.2f} s"


def peers():
    z = heights(1025)
    image = image_of(z)

    def arrays(surface):
        return pv.wrap(surface).points, pv.wrap(surface).regular_faces

    def by_martini():
        places, triangles = martini(z)
        return np.column_stack([places, z[places[:, 1], places[:, 0]]]), triangles

    def by_delatin():
        mesh = pydelatin.Delatin(z, max_error=ERROR)
        return mesh.vertices * (1, -1, 1) + (0, len(z) - 1, 0), mesh.triangles

    def by_vtk(algorithm, data):
        algorithm.SetInputData(data)
        algorithm.Update()
        return arrays(algorithm.GetOutput())

    def by_greedy():
        greedy = vtkGreedyTerrainDecimation(absolute_error=ERROR)
        greedy.SetErrorMeasureToAbsoluteError()
        return by_vtk(greedy, image)

    full = image.warp_by_scalar().extract_surface(algorithm=None).triangulate()
    reduction = 1 - len(by_delatin()[1]) / full.n_cells

    def by_quadric():
        return by_vtk(vtkQuadricDecimation(target_reduction=reduction), full)

    true_points = (full.points * (TRUE_SPACING, TRUE_SPACING, 1)).astype(np.float32)
    corners = full.regular_faces.astype(np.uint32).ravel()
    wanted = 3 * roam(image, thin=True).GetNumberOfCells()

    def by_meshoptimizer():
        kept = np.empty_like(corners)
        count = meshoptimizer.simplify(
            kept, corners, true_points, target_index_count=wanted, target_error=1.0
        )
        return full.points, kept[:count].reshape(-1, 3)

    for name, make, repeats in (
        ("RoamTerrainFilter", lambda: arrays(roam(image)), 5),
        ("RoamTerrainFilter, `thin=True`", lambda: arrays(roam(image, thin=True)), 5),
        ("pymartini", by_martini, 5),
        ("pydelatin", by_delatin, 5),
        ("meshoptimizer, given the count of `thin=True`", by_meshoptimizer, 3),
        ("vtkGreedyTerrainDecimation", by_greedy, 1),
        ("vtkQuadricDecimation, given pydelatin's count", by_quadric, 1),
    ):
        made = []
        (taken,) = seconds(lambda: made.append(make()), repeats=repeats)  # noqa: B023
        worst = meshcheck.sample_errors(z, *made[-1])[0].max()
        yield name, f"{taken:.3f}", f"{len(made[-1][1]):,}", f"{worst:.0f}"


if __name__ == "__main__":
    measures = against_martini, against_delatin, camera_moves, working_memory, growth, first_touch, compiling
    tables = {
        ("Measure", "Result"): measures,
        ("Freed memory", "Wall, ms", "User, ms", "System, ms", "Page faults", "Times"): (growth_in_detail,),
        ("1025 x 1025, 50 m asked", "Seconds", "Triangles", "True worst error, m"): (peers,),
    }
    for header, parts in tables.items():
        if asked := [part for part in parts if part.__name__ in sys.argv or len(sys.argv) == 1]:
            print_table(header, (row for part in asked for row in part()))
