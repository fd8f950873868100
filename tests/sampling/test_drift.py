import tracemalloc

import numpy as np
import pytest
from scipy.ndimage import map_coordinates, minimum_filter

import vtk_ocean as vo
from tests.sampling.fields import LAYOUTS, Formula, as_layout, axes, currents, seabed, uniform
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.frame import GEOD, Frame
from vtk_ocean.model.field import Levels
from vtk_ocean.model.grid import Grid
from vtk_ocean.readers.bathymetry.own.seabed import OwnSeabed
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.sampling.drift.job import DriftJob
from vtk_ocean.sampling.field import Field
from vtk_ocean.settings.drift import DriftSettings

HOUR = 3600.0
BASIN = axes((-5000, 5000), (-5000, 5000), geographic=False)
DEPTHS = (0, 10, 30, 60, 100)


class Vertical(Formula):
    """The first of a formula's components, as an upward velocity."""

    component_count, is_vector = 1, False

    def read(self, step, levels=slice(None)):
        both = super().read(step, levels)
        return both._replace(components=both.components[:1])

    def levels_between(self, shallowest, deepest):
        return slice(max(np.sum(self.depths <= shallowest) - 1, 0), np.sum(self.depths < deepest) + 1)


def rising(grid, flow, up, times=(0.0,), depths=DEPTHS, up_grid=None, up_depths=None):
    upward = Vertical(up_grid or grid, lambda *at: (up(*at), 0), times, up_depths or depths)
    return Currents(Formula(grid, flow, times, depths), upward=Field(upward))


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("way", [1, -1])
def test_a_helix_in_a_quickening_upwelling(layout, way):
    """The upward velocity has its own grid and levels."""
    rate, times, coarse = 2.0**-11, HOUR * np.arange(5), axes((-6000, 6000), (-6000, 6000), 4, False)
    field = rising(
        as_layout(layout, BASIN), lambda x, y, *_: (-rate * y, rate * x), lambda x, y, z, t: 2e-7 * t,
        times, up_grid=as_layout(layout, coarse), up_depths=(0, 20, 45, 80, 120),
    )  # fmt: skip
    track = field.drift(3000, 0, way * 4 * HOUR, depth=50, step=200, every=1000)[0]
    np.testing.assert_array_equal(track.time, way * np.append(np.arange(0, 14_001, 1000), 4 * HOUR))
    np.testing.assert_allclose(track.lon + 1j * track.lat, 3000 * np.exp(1j * rate * track.time), atol=0.03)
    clock = track.departure + track.time
    np.testing.assert_allclose(track.depth, 50 - 1e-7 * (clock**2 - clock[0] ** 2), atol=1e-4)
    assert (track.fate, track.kind, track.departure) == ("adrift", "drift", (way < 0) * 4 * HOUR)


def test_an_overturning_cell_closes_with_fourth_order_convergence():
    rate, aspect = 2.0**-10, 2.0**-6
    field = rising(BASIN, lambda x, y, z, t: (rate * (z - 50) / aspect, 0), lambda x, *_: rate * aspect * x)
    period = 2 * np.pi / rate
    ends = [field.drift(0, 0, period, depth=80, step=period / n, every=period).ends for n in (12, 24, 48)]
    misses = np.array([np.hypot(end["lon"], (end["depth_m"] - 80) / aspect)[0] for end in ends])
    np.testing.assert_allclose(np.log2(misses[:-1] / misses[1:]), 4, atol=0.1)
    assert field.drift(0, 0, period, depth=55, keep_depth=True)[0].depth.tolist() == [55] * 3


def test_particles_stay_between_the_surface_and_the_seabed_but_not_below_the_files_levels():
    def shelf(x, y, z, t):
        return np.where((y < 0) & (z > 30), np.nan, 0.01), 0

    field = rising(BASIN, shelf, lambda x, *_: 0.01 * np.sign(x))
    up, down, through = field.drift([2000, -2000, -2000], [-2000, -2000, 2000], 6 * HOUR, depth=20)
    assert (up.fate, up.depth[-1], up.depth.min()) == ("adrift", 0, 0)
    assert (down.fate, down.depth.max(), down.lon[-1]) == ("adrift", pytest.approx(45), pytest.approx(-1784))
    assert through.fate == "no-data" and 100 < through.depth[-1] < 108


class Sigma(Formula):
    """A flow up a slope, under a tide that rises by 0.1 mm a second."""

    def read(self, step, levels=slice(None)):
        floor = np.tile(100 - self.grid.lon / 100, (21, 1)) + 1e-4 * self.timeline.steps[step]
        depth = (self.depths[levels, None, None] * floor).astype(np.float32)
        return Levels(tuple(np.full_like(depth, speed) for speed in self.flow), depth, floor)


def test_over_a_models_own_seabed_particles_follow_the_bed_and_the_tide():
    layers = {"times": (0, 4 * HOUR), "depths": (0.125, 0.375, 0.625, 0.875)}
    upward = Sigma(BASIN, (0.0,), **layers)
    upward.component_count, upward.is_vector = 1, False
    field = Currents(Sigma(BASIN, (0.2, 0.0), **layers), upward=Field(upward))
    high, low, buried = field.drift(0, 0, 4 * HOUR, depth=[20, 99, 120])
    np.testing.assert_allclose(high.depth, 20 + 1e-4 * high.time, atol=1e-3)
    np.testing.assert_allclose(low.depth[1:], (100 - low.lon / 100 + 1e-4 * low.time)[1:], atol=1e-3)
    assert (low.fate, low.lon[-1]) == ("adrift", pytest.approx(0.2 * 4 * HOUR))
    assert (buried.fate, buried.row_count, buried.depth[0]) == ("aground", 1, 120)
    assert field.drift(0, 0, 4 * HOUR, depth=90, keep_depth=True)[0].fate == "aground"


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_track_ends_where_and_when_it_meets_land_or_the_edge(layout):
    field = currents(
        as_layout(layout, BASIN), lambda x, y, *_: (np.where((x == 2000) & (y > 0), np.nan, 1), 0)
    )
    ashore, gone, on_land, beyond = field.drift(
        [0, 0, 2000, 9000], [2000, -2000, 2000, 0], 3 * HOUR, step=HOUR
    )
    assert [track.fate for track in (ashore, gone, on_land, beyond)] == ["aground", "outside"] * 2
    np.testing.assert_allclose([ashore.lon, ashore.time], [[0, 1750]] * 2, atol=1)
    np.testing.assert_allclose([gone.lon, gone.time], [[0, 3600, 5000]] * 2, atol=1)
    assert (on_land.lon.tolist(), beyond.lon.tolist()) == ([2000], [9000])


def test_a_track_ends_with_the_data_in_time_in_a_hole_and_where_a_radar_loses_cover():
    field = currents(BASIN, uniform(0.1, 0), HOUR * np.arange(3))
    early, late = field.drift(0, 0, 5 * HOUR, start=[0, 9 * HOUR])
    assert (early.fate, early.duration, late.fate, late.row_count) == ("no-data", 2.5 * HOUR, "no-data", 1)
    assert field.drift(0, 0, 5 * HOUR, hold=True)[0].lon[-1] == pytest.approx(0.5 * HOUR)

    holed = Grid(100.0 * np.r_[0:10, 40:50], 100.0 * np.arange(5), geographic=False)
    track = currents(holed, uniform(1, 0)).drift(0, 200, HOUR, step=HOUR)[0]
    assert (track.fate, track.lon[-1]) == ("no-data", pytest.approx(900, abs=2))

    radar = currents(
        BASIN, lambda x, y, z, t: (np.where((x > 0) & (t > 0), np.nan, 1), 0), HOUR * np.arange(4)
    )
    assert radar.drift(-1000, 0, HOUR, start=[0, HOUR]).fates.tolist() == ["no-data"] * 2


def test_a_lasting_gap_in_a_changing_cover_is_no_land():
    def cover(x, y, z, t):
        return np.where((x > 2000) | ((y > 2000) & (t == HOUR)), np.nan, 1), 0

    assert currents(BASIN, cover, HOUR * np.arange(3)).drift(0, 0, HOUR)[0].fate == "no-data"
    assert currents(BASIN, cover, HOUR * np.arange(2, 5)).drift(0, 0, HOUR)[0].fate == "aground"


def test_a_real_radar_knows_of_no_land(real_files):
    radar = vo.read_currents(real_files / "hfradar_monterey_2km_hourly.nc")
    tracks = radar.drift(*radar.source.grid.places(), 12 * HOUR)
    assert {"adrift", "no-data"} <= set(tracks.fates) and "aground" not in tracks.fates


@pytest.mark.parametrize("way", [1, -1])
def test_short_steps_in_open_water_are_those_of_the_general_method(way, monkeypatch):
    """With islands, a shelf, the grid's edge, the surface, and levels of the upward velocity's own."""
    grid = Grid(np.linspace(0, 4, 41), 58 + 4 * np.linspace(0, 1, 37) ** 1.1)
    floor = np.random.default_rng(1).choice([-1, 20, 70, 200], grid.shape, p=[0.03, 0.04, 0.08, 0.85])

    def flow(lon, lat, depth, time):
        return np.where(depth > floor, np.nan, np.sin(2 * lat + time / 2e4 + depth / 50)), np.cos(3 * lon)

    def up(lon, lat, depth, time):
        return 2e-3 * np.sin(5 * lon + depth / 40)

    field = rising(grid, flow, up, 2 * HOUR * np.arange(4), up_depths=(1, 25, 50, 120))
    lon, lat, depth = np.random.default_rng(2).uniform((0, 58, -10), (4, 62, 99), (3000, 3)).T
    release = lon, lat, way * 6 * HOUR, np.maximum(depth, 0)
    quick = field.drift(*release, step=1300, diffusivity=5)
    monkeypatch.setattr("vtk_ocean.sampling.drift.batch.fixed_flow", lambda *_: None)
    general = field.drift(*release, step=1300, diffusivity=5)
    assert quick.fates.tolist() == general.fates.tolist() and len(set(quick.fates)) == 4
    assert (quick.column("lon") != general.column("lon")).mean() > 0.5  # in their last digits
    for name, tolerance in (("lon", 1e-7), ("lat", 1e-7), ("depth_m", 1e-4), ("time_s", 0.5)):
        np.testing.assert_allclose(quick.column(name), general.column(name), atol=tolerance)


def test_a_finer_seabed_stops_particles_at_its_shore():
    dem = seabed(lambda x, y: np.where(x == 1000, 1.0, -40.0), Frame(), side=10_000)
    field = rising(BASIN, uniform(0.5, 0), lambda *_: 0)
    (track,) = DriftJob(field, field.upward, 0, 0, 0, 0, 2 * HOUR, DriftSettings(), OwnSeabed(dem)).tracks(1)
    assert (track.fate, track.lon[-1]) == ("aground", pytest.approx(1000 - 50 / 41, abs=0.1))


@pytest.mark.parametrize("step", [7, 600, HOUR])
@pytest.mark.parametrize(("slope", "ripples"), [(0, 0), (1e-5, 0), (-1e-5, 0), (0.01, 0), (0, 0.05)])
def test_a_particle_that_sinks_to_a_finer_seabed_is_aground_there(step, slope, ripples):
    dem = seabed(lambda x, y: -40 + slope * x + ripples * np.sin(x / 70), Frame(), side=10_000)
    field, settings = rising(BASIN, uniform(0.5, 0), lambda *_: -0.01), DriftSettings(step=step)
    (track,) = DriftJob(field, field.upward, 0, 0, 0, 0, 2 * HOUR, settings, OwnSeabed(dem)).tracks(1)
    time = pytest.approx(40 / (0.01 + 0.5 * slope), abs=0.3 + ripples / 0.01)
    assert (track.fate, track.duration) == ("aground", time)
    assert track.depth[-1] == pytest.approx(-dem.height_at(track.lon[-1], 0), abs=3e-3)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_diffusion_spreads_by_two_k_t_and_is_seeded(layout):
    field = currents(as_layout(layout, axes((-60, 60), (40, 80))), uniform(0, 0))
    cloud = field.drift(50, 45, 2 * HOUR, count=4000, diffusivity=10, step=1000)
    bearing, _, metres = GEOD.inv(np.full(4000, 50), np.full(4000, 45), cloud.ends["lon"], cloud.ends["lat"])
    offsets = metres * np.array([np.sin(np.radians(bearing)), np.cos(np.radians(bearing))])
    np.testing.assert_allclose(offsets @ offsets.T / 4000 / (2 * 10 * 2 * HOUR), np.eye(2), atol=0.07)
    again, other = (field.drift(50, 45, 2 * HOUR, diffusivity=10, step=1000, seed=seed)[0] for seed in (0, 1))
    assert again.lon[-1] == cloud[0].lon[-1] != other.lon[-1]


def test_releases_in_a_disc_and_along_a_line():
    field = currents(axes((170, 190), (50, 70)), uniform(0, 0), depths=DEPTHS)
    disc = field.drift(180, 60, 0, count=2000, radius=5000).ends
    metres = GEOD.inv(np.full(2000, 180), np.full(2000, 60), disc["lon"], disc["lat"])[2]
    assert metres.max() <= 5000 and np.mean(metres < 2500) == pytest.approx(0.25, abs=0.03)
    line = field.drift([179, -179], [60, 61], 0, depth=[0, 40], count=5, line=True).ends
    steps = GEOD.line_lengths(line["lon"], line["lat"])
    np.testing.assert_allclose(steps, GEOD.inv(179, 60, -179, 61)[2] / 4)
    assert line["depth_m"].tolist() == [0, 10, 20, 30, 40]


def test_a_line_may_be_vertical_or_lie_in_time():
    field = currents(axes((0, 2), (50, 52)), uniform(0, 0), depths=DEPTHS)
    down = field.drift(1, 51, 0, depth=[0, 100], count=5, line=True).ends
    np.testing.assert_allclose([down["depth_m"], down["lat"]], [[0, 25, 50, 75, 100], [51] * 5])
    for depth in (None, 20):
        later = field.drift(1, 51, 60, depth, start=[0, 86400], count=5, line=True)
        assert [track.departure for track in later] == [0, 21600, 43200, 64800, 86400]
    assert field.drift([1, 1], 51, 0, count=3, line=True).ends["lon"].tolist() == pytest.approx([1] * 3)
    basin = currents(BASIN, uniform(0, 0), depths=DEPTHS)
    bent = basin.drift([0, 0, 100], 0, 0, depth=[0, 100, 100], count=5, line=True).ends
    np.testing.assert_allclose([bent["lon"], bent["depth_m"]], [[0, 0, 0, 50, 100], [0, 50, 100, 100, 100]])


def test_no_track_passes_a_pole():
    for pole in (90, -90):
        field = currents(Grid(np.arange(0.0, 360, 10), np.arange(-90.0, 91, 10)), uniform(0, pole / 90))
        track = field.drift(180, pole * 0.999, 6 * HOUR)[0]
        assert (track.fate, track.lat[-1], np.abs(track.lat).max()) == ("outside", pole, 90)


@pytest.mark.parametrize(
    ("depths", "up_depths", "least", "start", "end"),
    [
        ((5, 15, 35, 75, 150), (0, 10, 20, 50, 100), 0, 140, 104),  # on the cells' tops
        ((6, 18, 30, 42), (12, 24, 36, 48), 0, 40, 4),  # on their bottoms
        ((0.5, 10, 20, 50), (0.5, 10, 20, 50), 1, 38, 2),  # masked at the top level
    ],
)
def test_the_vertical_velocity_reaches_through_the_outer_cells(depths, up_depths, least, start, end, caplog):
    def up(x, y, z, t):
        return np.nan if z < least else 0.01

    field = rising(BASIN, uniform(0.1, 0), up, depths=depths, up_depths=up_depths)
    tracks = field.drift(0, 0, HOUR, depth=[start, 0])
    assert set(tracks.fates) == {"adrift"} and not caplog.text
    np.testing.assert_allclose(tracks.ends["depth_m"], [end, 0], atol=1e-4)


@pytest.mark.parametrize(
    "cut", [{"up_depths": (0, 10, 30)}, {"up_depths": (60, 100)}, {"up_grid": axes((1, 9), (1, 9), 3, False)}]
)
def test_the_user_is_told_if_only_the_vertical_velocity_is_missing(cut, caplog):
    field = rising(BASIN, uniform(0.1, 0), lambda *_: 0, **cut)
    assert field.drift(0, 0, HOUR, depth=200)[0].fate == "no-data" and not caplog.text
    assert "no-data" in field.drift(0, 0, HOUR, depth=[5, 50]).fates
    assert caplog.text.count("no vertical velocity") == 1 and "keep_depth" in caplog.text
    assert set(field.drift(0, 0, HOUR, depth=[5, 50], keep_depth=True).fates) == {"adrift"}


def eddies(lon, lat, depth, time):
    return np.where(lon > 2.5, np.nan, np.sin(2 * lat + time / 2e4) * (1 - depth / 200)), np.cos(3 * lon)


@pytest.mark.parametrize("layout", ["axes", "triangles"])
def test_batches_keep_to_the_budget_and_change_no_track(layout):
    grid = as_layout(layout, axes((0, 4), (58, 62)))
    field = rising(grid, eddies, lambda x, *_: 1e-3 * np.sin(5 * x), HOUR * np.arange(9))
    release = {"depth": [5, 70], "start": [0, 1000], "count": 3000, "radius": 40_000, "diffusivity": 5}
    whole = field.drift(2, 60, 6 * HOUR, **release)
    tracemalloc.start()
    batched = field.drift(2, 60, 6 * HOUR, memory=0.002, **release)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2.5e6
    np.testing.assert_equal(batched.columns, whole.columns)
    assert batched.fates.tolist() == whole.fates.tolist() and set(whole.fates) == {"adrift", "aground"}


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"lon": np.nan}, "finite"),
        ({"lat": 120}, "lon first"),
        ({"depth": -5}, "counts down"),
        ({"line": True}, "two points"),
        ({"every": 0}, "every"),
        ({"step": 1e-6}, "steps"),
        ({"count": 10**6, "every": 1}, "memory"),
        ({"diffusion": 1}, "Did you mean diffusivity"),
    ],
)
def test_a_bad_release_is_refused(keywords, message):
    with pytest.raises(SettingError, match=message):
        currents(axes((0, 2), (0, 2)), uniform(1, 0)).drift(
            **{"lon": 1, "lat": 1, "duration": HOUR} | keywords
        )


def test_a_real_models_particles_rise_and_sink_within_its_water(real_files):
    field = vo.read_currents(real_files / "ladim_egg_forcing.nc")
    lon, lat = (np.ravel(places)[::3] for places in field.source.grid.places())
    tracks = field.drift(lon, lat, 2 * HOUR, depth=20)
    adrift = tracks.chosen(tracks.fates == "adrift")
    floor = field.between_nodes(field.source.read(0).floor, adrift.column("lon"), adrift.column("lat"))
    assert len(adrift) > 5 and np.ptp(adrift.ends["depth_m"]) > 0.1
    assert (adrift.column("depth_m") >= 0).all() and (adrift.column("depth_m") <= floor + 1).mean() > 0.98


@pytest.mark.filterwarnings("ignore")
def test_agrees_with_parcels_in_a_roms_model(real_files):
    """Parcels works in the grid's own indices, on a level that is cut from the file with NumPy alone."""
    parcels, xr = pytest.importorskip("parcels"), pytest.importorskip("xarray")
    path, depth = real_files / "nordic4km_slevels.nc", 50
    roms = xr.load_dataset(path)
    water = (roms.zeta + roms.h).values[:, None]
    levels = -water * ((roms.hc * roms.s_rho + roms.Cs_r * roms.h) / (roms.hc + roms.h)).values
    below = np.clip((levels > depth).sum(axis=1, keepdims=True) - 1, 0, 33)
    low, high = (np.take_along_axis(levels, below + k, 1) for k in (0, 1))

    def cells_a_second(faces, axis, per_metre):
        centres = (faces.values + np.roll(faces.values, 1, axis)) / 2 * per_metre.values
        deep, shallow = (np.take_along_axis(centres, below + k, 1) for k in (0, 1))
        return np.nan_to_num(deep + (shallow - deep) * (low - depth) / (low - high))[:, 0]

    axis = {
        "time": (roms.ocean_time.values, "T"),
        "lat": (np.arange(81.0), "Y"),
        "lon": (np.arange(151.0), "X"),
    }
    coords = {name: (name, values, {"axis": letter}) for name, (values, letter) in axis.items()}
    flow = {"U": cells_a_second(roms.u, 3, roms.pm), "V": cells_a_second(roms.v, 2, roms.pn)}
    arrays = {name: xr.DataArray(values, coords, tuple(axis)) for name, values in flow.items()}
    grid = parcels.convert.copernicusmarine_to_sgrid(fields=arrays)
    rows, columns = np.nonzero(minimum_filter(roms.h.values, 31, mode="constant") > 100)
    rows, columns = rows[rows < 55][::9] + 0.3, columns[rows < 55][::9] + 0.6
    fields = parcels.FieldSet.from_sgrid_conventions(grid, mesh="flat")
    theirs = parcels.ParticleSet(fields, x=columns, y=rows, z=0 * rows)
    theirs.execute(parcels.kernels.AdvectionRK4, HOUR, runtime=48 * HOUR, verbose_progress=False)

    def placed(*index):
        return [map_coordinates(roms[name].values, index, order=1) for name in ("lon_rho", "lat_rho")]

    start, their_end = placed(rows, columns), placed(theirs.y, theirs.x)
    ours = vo.read_currents(path).drift(*start, 48 * HOUR, depth)
    apart = (
        GEOD.inv(ours.ends["lon"], ours.ends["lat"], *their_end)[2] / GEOD.inv(*start, *their_end)[2].mean()
    )
    assert len(ours) > 50 and set(ours.fates) == {"adrift"}
    assert apart.mean() < 0.01 and apart.max() < 0.05
