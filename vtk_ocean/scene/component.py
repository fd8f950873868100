"""`plotter.ocean`: the methods that add layers to a PyVista plotter, set its camera and save it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from os import PathLike
from types import MappingProxyType
from typing import Any, Unpack

import numpy as np
import pyvista as pv
from numpy.typing import ArrayLike
from vtkmodules.vtkCommonDataModel import vtkImageData

from vtk_ocean.algorithms.bezier_path import BezierPathSource
from vtk_ocean.algorithms.camera_path import CameraPathAnimator
from vtk_ocean.errors import SettingError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.layers import layer_kind
from vtk_ocean.model.markers import Shape
from vtk_ocean.model.track import Track
from vtk_ocean.readers.formats import Sources
from vtk_ocean.render.arrows import ArrowLayer
from vtk_ocean.render.field import FieldLayer
from vtk_ocean.render.flight import FlightLayer
from vtk_ocean.render.layer import Layer, mark_as_data
from vtk_ocean.render.overlays.figure import figure_of
from vtk_ocean.render.overlays.markers import MarkerLayer
from vtk_ocean.render.sea.layer import SeaLayer
from vtk_ocean.render.seabed.layer import SeabedLayer
from vtk_ocean.render.tracks import TrackLayer
from vtk_ocean.route.route import Route
from vtk_ocean.sampling.currents import Currents
from vtk_ocean.sampling.field import Field
from vtk_ocean.scene import water
from vtk_ocean.scene.annotation import add_markers, apply_figure
from vtk_ocean.scene.drawing import Drawing
from vtk_ocean.scene.export.movies import frame_times, save_movie
from vtk_ocean.scene.export.stills import save_still
from vtk_ocean.scene.markers import markers_from
from vtk_ocean.scene.scene import algorithms_for
from vtk_ocean.scene.seam import extend_under_dive
from vtk_ocean.scene.shared_colours import share_speed_classes
from vtk_ocean.scene.tracks import TrackArguments, add_tracks, fit_tracks
from vtk_ocean.scene.viewer import Viewer
from vtk_ocean.scene_settings import (
    MOVIES,
    STILLS,
    VEHICLE_CAMERAS,
    Camera,
    MovieSettings,
    PictureSettings,
    WebSettings,
)
from vtk_ocean.settings.currents import GlyphSettings
from vtk_ocean.settings.declare import Settings
from vtk_ocean.settings.describe import lists_settings
from vtk_ocean.settings.figure import CameraSettings, FigureSettings
from vtk_ocean.settings.keywords import (
    CameraKeywords,
    FigureKeywords,
    FlightKeywords,
    GlyphKeywords,
    SeabedKeywords,
    SurfaceKeywords,
    TerrainKeywords,
)
from vtk_ocean.settings.route import FlightSettings, VehicleLookSettings
from vtk_ocean.settings.sea import SeabedSettings, SurfaceSettings
from vtk_ocean.settings.terrain import TerrainSettings
from vtk_ocean.settings.tracks import RideSettings, TrackSettings
from vtk_ocean.support.output import check_output


class SeabedArguments(TerrainKeywords, SeabedKeywords, total=False):
    mirrored: bool


@pv.register_plotter_component("ocean")
class Ocean(Drawing):
    """`plotter.ocean`: the layers of an ocean in a PyVista plotter.

    Each `add` acts on the active subplot, in any order. All subplots share the time.

    Parameters
    ----------
    plotter : pyvista.Plotter
        PyVista gives it, on the first use of `plotter.ocean`.

    Examples
    --------
    >>> plotter = pv.Plotter(off_screen=True)
    >>> ocean: vo.Ocean = plotter.ocean  # with the annotation, editors complete its methods
    >>> ocean.time
    0.0
    """

    def add(self, name: str, **keywords: Any) -> Any:
        """Add any kind of layer from the table of layers, in place of another of that kind.

        Parameters
        ----------
        name : str
            Its name in `vtk_ocean.layers.LAYERS`.
        **keywords
            Its settings, and the other keywords of its algorithms.

        Returns
        -------
        Layer

        Examples
        --------
        >>> dem = vo.read_bathymetry("data/more_bathymetry.nc")
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add("seabed", dem=dem), ocean.add("route", waypoints="data/more_route.csv")
        >>> list(ocean.layers)
        ['seabed', 'depth-bar', 'scale', 'route']
        """
        kind, scene = layer_kind(name), self.scene
        dem, exaggeration = keywords.pop("dem", None), keywords.pop("exaggeration", None)
        look = kind.layer_type.settings
        look = look.changed(**{name: keywords.pop(name) for name in look.values() if name in keywords})
        algorithms = algorithms_for(kind, keywords)
        with nullcontext() if dem is None else scene.with_seabed(dem, exaggeration):
            layer = scene.add(kind, algorithms, look)
        self._keep_composed()
        return layer

    @lists_settings(TerrainSettings, SeabedSettings)
    def add_seabed(
        self, dem: vtkImageData, exaggeration: float | None = None, **settings: Unpack[SeabedArguments]
    ) -> SeabedLayer:
        """Add the seabed and the land, with a depth bar and a scale.

        Parameters
        ----------
        dem : pyvista.ImageData
            What `read_bathymetry` gives, or any image of heights in metres.
        exaggeration : float, optional
            How many times taller the scene is drawn. By default it suits the data, or is 1 for a plain image.

        Returns
        -------
        SeabedLayer

        Examples
        --------
        >>> dem = vo.read_bathymetry("data/more_bathymetry.nc")
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> seabed = ocean.add_seabed(dem, exaggeration=20, isobaths=True)
        >>> ocean.exaggeration
        20.0
        """
        return self.add("seabed", dem=dem, exaggeration=exaggeration, **settings)

    @lists_settings(SurfaceSettings)
    def add_sea(self, wave_model: Sources | None = None, **settings: Unpack[SurfaceKeywords]) -> SeaLayer:
        """Add the sea and the sky.

        Parameters
        ----------
        wave_model : path, xarray object or several, optional
            Its significant height, period and direction at the camera's target set the waves.

        Returns
        -------
        SeaLayer

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> mirror = ocean.add_sea(wave_height=0, ripples=0)
        >>> mirror.visible = False
        """
        return self.add("sea", wave_model=wave_model, **settings)

    @lists_settings(GlyphSettings)
    def add_currents(self, currents: Currents, **settings: Unpack[GlyphKeywords]) -> ArrowLayer:
        """Add moving arrows, with their legend and the date.

        Parameters
        ----------
        currents : Currents
            What `read_currents` gives.

        Returns
        -------
        ArrowLayer

        Examples
        --------
        >>> currents = vo.read_currents("data/more_currents.nc")
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> arrows = ocean.add_currents(currents, depth=[0, 100], speed_unit="knots")
        >>> arrows.legend()[0].title
        'Current, knots'
        """
        return self.add("currents", currents=currents, **settings)

    def add_field(
        self,
        field: Field,
        *,
        depth: float | Sequence[float] | None = None,
        above_bed: float | None = None,
        section: ArrayLike | Route | Track | None = None,
        isosurface: float | Sequence[float] | None = None,
        color_by: Field | None = None,
        cmap: str | None = None,
        clim: tuple[float, float] | None = None,
    ) -> FieldLayer:
        """Add slices, a section or isosurfaces of a field, with a colour bar, beside any that there are.

        With none of those it adds a cutaway: the top level, and sections on a wedge that is cut out of it.

        Parameters
        ----------
        field : Field
            What `read_field` gives.
        depth : float or several, optional
            Slices, in metres below the surface.
        above_bed : float, optional
            A slice this many metres above the seabed.
        section : points, Route or Track, optional
            A section under a line of (lon, lat) in degrees.
        isosurface : float or several, optional
            The surfaces on which the field has these values, in its `units`.
        color_by : Field, optional
            Another field, which colours the isosurfaces. By default, their depth does.
        cmap : str, optional
            A colour map of cmocean or matplotlib. By default, one that suits.
        clim : (float, float), optional
            The values at its two ends. By default, round ones that hold at all times.

        Returns
        -------
        FieldLayer
            The last that was added. `layers` has them all, as "slice", "section", "section-2" and so on.

        Examples
        --------
        >>> water = vo.read_field("data/more_water.nc", "temperature")
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> ocean.add_field(water, section=[(4.0, 63.2), (5.2, 62.5)]).legend()[0].title
        'Temperature, °C'
        """
        layer = water.add_field(
            self.scene, field, depth, above_bed, section, isosurface, color_by, cmap, clim
        )
        self._keep_composed()
        return layer

    def add_mesh(self, mesh: pv.DataSet, **options: Any) -> pv.Actor:
        """Add a mesh of your own in its true colours: unlit, and neither tinted nor hidden by the sea.

        Parameters
        ----------
        mesh : pyvista.DataSet
            In the scene's coordinates, which `to_scene` gives.
        **options
            Those of PyVista's `add_mesh`, such as `scalars`, `cmap` and `color`.

        Returns
        -------
        pyvista.Actor

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_sea(), ocean.add_mesh(pv.Sphere(center=(0, 0, -9)), color="red")
        """
        actor = self.plotter.add_mesh(mesh, **{"lighting": False, "reset_camera": False} | options)
        mark_as_data(actor)
        return actor

    @lists_settings(FlightSettings)
    def add_route(
        self,
        route: Route | BezierPathSource,
        camera: Camera | None = None,
        **settings: Unpack[FlightKeywords],
    ) -> FlightLayer:
        """Add a planned route, its vehicle and the vehicle's display.

        Parameters
        ----------
        route : Route or BezierPathSource
            What `plan_route` gives, or a source that plans again when its settings change.
        camera : str, optional
            As for `set_camera`. By default the camera stays as it is.

        Returns
        -------
        FlightLayer

        Examples
        --------
        >>> dem = vo.read_bathymetry("data/more_bathymetry.nc")
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> route = vo.plan_route(dem, "data/more_route.csv")
        >>> _ = ocean.add_seabed(dem), ocean.add_route(route, camera="outside")
        >>> ocean.playback.end == route.duration
        True
        """
        if not isinstance(route, Route | BezierPathSource):
            raise SettingError(f"add_route takes what plan_route gives, not {type(route).__name__}.")
        path = BezierPathSource(route=route) if isinstance(route, Route) else route
        animator = CameraPathAnimator(**settings)
        animator.connect(0, path)
        with self._changing_vehicle(camera):
            return self.scene.add(layer_kind("route"), [path, animator], Settings())

    @lists_settings(TrackSettings, RideSettings, VehicleLookSettings)
    def add_tracks(
        self,
        tracks: Track | Iterable[Track],
        camera: Camera | None = None,
        **settings: Unpack[TrackArguments],
    ) -> TrackLayer:
        """Add logs or drifts at their depths, with a colour bar, in place of any that there are.

        They are whole until a time is set. From then on they grow with it, and a log has its vehicle.

        Parameters
        ----------
        tracks : Track or several
            What `read_tracks` or `drift` gives.
        camera : str, optional
            As for `set_camera`. By default the camera stays as it is.

        Returns
        -------
        TrackLayer

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> ocean.add_tracks(vo.read_tracks("data/more_glider.csv"), color_by="temperature").legend()[0].title
        'Temperature, °C'
        """
        with self._changing_vehicle(camera):
            return add_tracks(self.scene, tracks, dict(settings))

    def add_markers(
        self,
        lon: ArrayLike | PathLike[str],
        lat: ArrayLike | None = None,
        depth: ArrayLike = 0.0,
        labels: str | Sequence[str] | None = None,
        *,
        shape: Shape = "points",
        color: str | Sequence[float] | None = None,
    ) -> MarkerLayer:
        """Add labelled points, a line or a polygon to those that are there. They follow the exaggeration.

        Parameters
        ----------
        lon, lat : array_like
            WGS 84 degrees. In their place, the path of a CSV or GeoJSON file, which gives the rest too.
        depth : array_like, default 0
            Metres below the surface. At 0 a marker lies on the sea, or on the land.
        labels : str or sequence of str, optional
            One for each point, or one for a line or a polygon.
        shape : {"points", "line", "polygon"}, default "points"
        color : str or RGB from 0 to 1, optional
            Red by default.

        Returns
        -------
        MarkerLayer

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_seabed(vo.read_bathymetry("data/more_bathymetry.nc"))
        >>> markers = ocean.add_markers([4.8, 5.2], [62.9, 62.7], depth=[0, 100], labels=["M1", "M2"])
        >>> _ = ocean.draw()
        >>> markers.texts
        ['M1', 'M2']
        """
        return add_markers(self.scene, markers_from(lon, lat, depth, labels, shape, color))

    def add_controls(self) -> Viewer:
        """Add the window's buttons, sliders and keys, for the layers that have been added so far.

        Returns
        -------
        Viewer

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_sea(), ocean.add_controls()
        """
        viewer = Viewer(self)
        if self.plotter.notebook:
            viewer.run_in_background(viewer.tick)
        return viewer

    def show_page(self, *, port: int = 0, height: int = 640) -> None:
        """Show the active subplot in the viewer's page, with its layers, profiles, route and downloads.

        In a notebook the page appears under the cell, and the kernel stays free. In a script it opens in a
        browser, and this returns on Ctrl-C. It needs the `web` extra, and listens on loopback alone.

        Parameters
        ----------
        port : int, default 0
            The port to listen on. 0 takes a free one.
        height : int, default 640
            In a notebook, in pixels.

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True).ocean
        >>> _ = ocean.add_seabed(vo.read_bathymetry("data/more_bathymetry.nc"))
        >>> ocean.show_page()  # doctest: +SKIP
        """
        from vtk_ocean.scene.viewer.page.server import serve, serve_in_notebook

        if self.scene.dem is not None and self.scene.path is None:
            self.add("route", currents=self.scene.currents)  # an empty one, to draw
        self.draw()
        if self.plotter.notebook:
            serve_in_notebook(Viewer(self), WebSettings(port=port), height)
        else:
            serve(Viewer(self), WebSettings(port=port))

    @lists_settings(FigureSettings)
    def set_figure(self, **settings: Unpack[FigureKeywords]) -> None:
        """Choose the style, the title, the graticule and the legends' place. What is not given stays.

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_seabed(vo.read_bathymetry("data/more_bathymetry.nc"))
        >>> ocean.set_figure(style="paper", title="The shelf off Møre")
        >>> ocean.draw()[0, 0].tolist()
        [255, 255, 255]
        """
        apply_figure(self.scene, figure_of(self.scene.renderer).settings.changed(**settings))
        self._keep_composed()

    @lists_settings(CameraSettings)
    def set_camera(self, camera: Camera | None = None, **settings: Unpack[CameraKeywords]) -> None:
        """Choose the camera. One that you set through PyVista is kept until you call this.

        Parameters
        ----------
        camera : {"overview", "map", "inside", "outside"}, optional
            In perspective, in parallel projection from above, inside the vehicle, or following it.
            By default the overview, or the map for a scene wider than 5,000 km.

        Examples
        --------
        >>> dem = vo.read_bathymetry("data/more_bathymetry.nc")
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_seabed(dem)
        >>> ocean.set_camera("map")
        >>> ocean.plotter.camera.GetParallelProjection()
        1
        >>> ocean.set_camera(look_at=(5.0, 62.8), heading=30, tilt=35, distance=40_000)
        >>> round(ocean.plotter.camera.distance)
        40000
        """
        camera, scene = PictureSettings().changed(camera=camera).camera, self.scene
        flight_layer, view = scene.flight_layer, CameraSettings().changed(**settings)
        if camera in VEHICLE_CAMERAS and (flight_layer is None or flight_layer.animator.flight is None):
            raise SettingError(f"The {camera} camera rides along a route or a log. Give `waypoints`.")
        with scene.cameras.choosing(camera, view):
            if flight_layer is not None:
                flight_layer.camera_mode = camera if camera in VEHICLE_CAMERAS else "overview"
        self.plotter.camera_set = True

    def get_camera(self) -> dict[str, Any]:
        """The present view, such as one that was found with the mouse, as `set_camera` takes it.

        Returns
        -------
        dict
            `camera`, `look_at`, `heading`, `tilt` and `distance`.

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_seabed(vo.read_bathymetry("data/more_bathymetry.nc"))
        >>> ocean.get_camera()["tilt"]
        29.0
        """
        return self.scene.cameras.keywords()

    def to_scene(self, lon: ArrayLike, lat: ArrayLike, depth: ArrayLike = 0.0) -> tuple[Any, Any, Any]:
        """The scene's coordinates of places, with the exaggeration: for your own meshes.

        Parameters
        ----------
        lon, lat : array_like
            WGS 84 degrees.
        depth : array_like, default 0
            True metres below the surface.

        Returns
        -------
        x, y, z : float or ndarray
            In the scene's metres, with z up.

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_seabed(vo.read_bathymetry("data/more_bathymetry.nc"), exaggeration=10)
        >>> float(ocean.to_scene(5.0, 62.8, depth=50)[2])
        -500.0
        """
        z = 0.0 - np.asarray(depth, float) * self.exaggeration
        x, y, z = (np.array(part)[()] for part in np.broadcast_arrays(*self.frame.to_scene(lon, lat), z))
        return x, y, z

    def save(
        self,
        path: str | PathLike[str],
        *,
        dpi: float | None = None,
        frames: int | None = None,
        fps: float = MovieSettings.fps,
    ) -> None:
        """Write a picture, a movie from the present time on, or a model of the active subplot.

        Parameters
        ----------
        path : path
            It ends in .png, .jpg, .tif, .pdf, .mp4, .gif, .glb or .html.
        dpi : float, optional
            Pixels to an inch in print. By default a PDF has 150.
        frames : int, optional
            Of a movie. By default a tour takes its own time, a dive 20 s, and other movies 8 to 30 s.
        fps : float, optional
            Frames a second.

        Examples
        --------
        >>> ocean = pv.Plotter(off_screen=True, window_size=[320, 180]).ocean
        >>> _ = ocean.add_seabed(vo.read_bathymetry("data/more_bathymetry.nc"))
        >>> ocean.save("seabed.tif", dpi=300)
        """
        output, movie = check_output(path, (*STILLS, *MOVIES)), MovieSettings(frames=frames, fps=fps)
        if output.suffix.lower() in STILLS:
            save_still(self, output, PictureSettings(dpi=dpi).dpi)
            return
        before = self._speedup
        try:
            times, self.speedup = frame_times(self, movie)
            save_movie(self, output, movie, times)
        finally:
            self._speedup = before

    @property
    def exaggeration(self) -> float:
        """The vertical exaggeration of every layer."""
        return self.scene.frame.exaggeration

    @exaggeration.setter
    def exaggeration(self, exaggeration: float) -> None:
        chosen = PictureSettings(exaggeration=exaggeration).exaggeration
        self.scene.frame = self.scene.frame.exaggerated(chosen or 1.0)
        self.scene.exaggeration_was_given = True
        self.scene.align()

    @property
    def frame(self) -> Frame:
        """The scene's coordinates, to and from longitude and latitude: for placing your own meshes."""
        self.scene.frame_is_used = True
        return self.scene.frame

    @property
    def layers(self) -> Mapping[str, Layer]:
        """The active subplot's layers by name. Each has `visible`."""
        return MappingProxyType(self.scene.layers)

    @contextmanager
    def _changing_vehicle(self, camera: Camera | None) -> Iterator[None]:
        """The old vehicle gives the camera back, and the one that the block adds takes it."""
        if self.scene.camera in VEHICLE_CAMERAS:
            camera = camera or self.scene.camera
            self.set_camera("overview")
        yield
        self._keep_composed()
        if camera is not None:
            self.set_camera(camera)

    def _keep_composed(self) -> None:
        """Fit the colours, the exaggeration and the camera to what has been added."""
        extend_under_dive(self.scene)
        share_speed_classes(self._scenes.values())
        water.fit_fields(self.scene)
        fit_tracks(self.scene)
        self.scene.fit_camera()
