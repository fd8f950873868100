"""Between tracks and VTK's polylines, whose point arrays are the tracks' columns."""

import json

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCellArray, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkStripper

from vtk_ocean.convert.datasets import (
    named_array,
    points_in,
    points_of,
    set_frame,
    set_start,
    set_text,
    start_of,
    text_of,
)
from vtk_ocean.errors import RouteError
from vtk_ocean.geo.frame import Frame
from vtk_ocean.geo.timeline import Timeline
from vtk_ocean.model.track import Track
from vtk_ocean.model.tracks import LABELS, Labels, Tracks
from vtk_ocean.support.arrays import Floats, Ints

_DEPARTURE = "departure"  # field data: the data time at which each track's `time_s` is 0
_ABOUT = "track"  # field data, as JSON: the units, and each label as one for all tracks or as a list
NUMBER = "track_number"  # cell data: which track a line is, from 0


def fill_track(output: vtkPolyData, track: Track, frame: Frame) -> None:
    """Make a dataset hold a track, as one polyline in a scene's frame."""
    fill_tracks(output, Tracks.of(track), frame)


def fill_tracks(output: vtkPolyData, tracks: Tracks, frame: Frame) -> None:
    """Make a dataset hold a polyline for each track, in a scene's frame. The columns are not copied."""
    output.SetPoints(points_of(scene_points(tracks, frame)))
    output.SetLines(lines_of(tracks.offsets, np.arange(tracks.row_count)))
    for name, values in tracks.columns.items():
        output.GetPointData().AddArray(named_array(name, values))
    if len(tracks) > 1:
        output.GetCellData().AddArray(named_array(NUMBER, np.arange(len(tracks))))
    output.GetFieldData().AddArray(named_array(_DEPARTURE, tracks.departures))
    about = {name: _shortest(tracks.labels(name)) for name in LABELS} | {"units": tracks.units}
    set_text(output, _ABOUT, json.dumps(about, separators=(",", ":")).replace(" ", "\\u0020"))
    set_start(output, tracks.timeline.start)
    set_frame(output, frame)


def scene_points(tracks: Tracks, frame: Frame) -> Floats:
    """Each row in the scene, with the exaggeration. A track goes on over the map's seam."""
    x, y = frame.to_scene(tracks.column("lon"), tracks.column("lat"))
    if frame.period and len(x):
        turns = np.cumsum(np.nan_to_num(np.round(np.diff(x, prepend=x[0]) / frame.period)))
        x = x - frame.period * (turns - tracks.on_rows(turns[tracks.offsets[:-1]]))
    return np.column_stack([x, y, -tracks.column("depth_m") * frame.exaggeration])


def lines_of(offsets: Ints, points: Ints) -> vtkCellArray:
    """Polylines through these point numbers, each of which starts at one of the offsets."""
    lines = vtkCellArray()
    lines.SetData(
        named_array("offsets", np.asarray(offsets, np.int64)),
        named_array("connectivity", np.asarray(points, np.int64)),
    )
    return lines


def tracks_of(data: vtkPolyData) -> tuple[Floats, Tracks]:
    """The scene points and the tracks of a dataset's lines. Lines with no record are logs."""
    lines, stored = data.GetLines(), data.GetFieldData().GetArray(_DEPARTURE)
    departures = np.zeros(1) if stored is None else vtk_to_numpy(stored)
    about = json.loads(text_of(data, _ABOUT) or "{}")
    if (numbers := data.GetCellData().GetArray(NUMBER)) is not None and lines.GetNumberOfCells():
        # A filter may have removed some of the lines, or cut them up.
        chosen = vtk_to_numpy(numbers)[data.GetNumberOfVerts() :][: lines.GetNumberOfCells()]
        order, offsets = vtk_to_numpy(lines.GetConnectivityArray()), vtk_to_numpy(lines.GetOffsetsArray())
    else:
        chosen, order = np.zeros(1, int), _order_along(data)
        offsets = np.array([0, len(order)])
    rows = slice(None) if np.array_equal(order, np.arange(data.GetNumberOfPoints())) else order
    arrays = data.GetPointData()
    columns = {
        array.GetName(): vtk_to_numpy(array)[rows]
        for array in map(arrays.GetArray, range(arrays.GetNumberOfArrays()))
        if array is not None and array.GetName() and array.GetNumberOfComponents() == 1
    }
    for name, label in about.items():
        about[name] = np.array(label, object)[chosen] if isinstance(label, list) else label
    timeline = Timeline(start=start_of(data))
    tracks = Tracks(columns, offsets, timeline=timeline, departure=departures[chosen], **about)
    return points_in(data)[rows], tracks


def _shortest(labels: Labels) -> object:
    return labels[0] if len(labels) and (labels == labels[0]).all() else labels.tolist()


def _order_along(path: vtkPolyData) -> Ints:
    """The points from end to end. Contours and slices come as short lines, in any order."""
    if not path.GetNumberOfLines():
        if path.GetNumberOfPolys() or path.GetNumberOfStrips():
            raise RouteError("The path is a surface. Give a polyline.")
        return np.arange(path.GetNumberOfPoints())
    lines = path.GetLines()
    order, offsets = vtk_to_numpy(lines.GetConnectivityArray()), vtk_to_numpy(lines.GetOffsetsArray())
    points, joints = vtk_to_numpy(path.GetPoints().GetData()), offsets[1:-1]
    if np.array_equal(points[order[joints - 1]], points[order[joints]]):
        return order
    stripper = vtkStripper()
    stripper.JoinContiguousSegmentsOn()
    stripper.SetInputData(path)
    stripper.Update()
    lines = stripper.GetOutput().GetLines()
    if lines.GetNumberOfCells() > 1:
        raise RouteError(f"The path is {lines.GetNumberOfCells()} separate lines. Join them, or keep one.")
    return vtk_to_numpy(lines.GetConnectivityArray()).copy()
