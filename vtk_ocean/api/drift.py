"""A drift from files to a file. Its tracks are written as they come, so they need not fit in memory."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing

from vtk_ocean.errors import FileError
from vtk_ocean.model.tracks import Tracks
from vtk_ocean.readers import Files, crop, open_files
from vtk_ocean.readers.bathymetry.own.seabed import OwnSeabed
from vtk_ocean.readers.own_floor import is_floor_of
from vtk_ocean.sampling.arguments import span_in_seconds
from vtk_ocean.sampling.drift.fates import FATES
from vtk_ocean.sampling.drift.formats import WRITERS, write_tracks
from vtk_ocean.sampling.drift.job import DriftJob
from vtk_ocean.sampling.field import Field
from vtk_ocean.sampling.interpolation import TOP
from vtk_ocean.settings.cluster import ClusterSettings
from vtk_ocean.settings.drift import ReleaseSettings
from vtk_ocean.settings.files import FileSettings
from vtk_ocean.support.output import PathLike, check_output


def drift_to_file(
    sources: Sequence[PathLike],
    points: Sequence[Sequence[float]],
    duration: float,
    output: PathLike,
    settings: ReleaseSettings,
    reading: FileSettings,
    cluster: ClusterSettings,
) -> str:
    """Release particles at points of lon, lat and perhaps depth. Gives a line on what became of them."""
    path, duration = check_output(output, WRITERS, sources), span_in_seconds("`duration`", duration)
    files = open_files(sources, reading)
    if files.currents is None:
        raise FileError("None of the files holds currents for the particles to drift with. Give some.")
    check_output(output, WRITERS, files.currents.paths)  # a pattern may stand for it too
    usual = TOP if settings.depth is None else settings.depth
    lon, lat, depth = zip(*([*point, usual][:3] for point in points), strict=True)
    upward = None if settings.keep_depth else files.fields.upward()
    currents, seabed = Field(files.currents), _seabed(files, reading)
    job = DriftJob(
        currents,
        Field(upward) if upward else None,
        lon,
        lat,
        depth,
        settings.start,
        duration,
        settings,
        seabed,
    )
    fates: Counter[str] = Counter()

    def counted(batches: Iterator[Tracks]) -> Iterator[Tracks]:
        for batch in batches:
            fates.update(batch.labels("fate"))
            yield batch

    with closing(job.batches(reading.memory, cluster)) as batches:
        write_tracks(path, counted(batches), len(job), job.drift.most_rows)
    motion = "at a fixed depth" if job.drift.upward is None else "with the vertical velocity"
    ends = ", ".join(f"{fates[fate]:,} {fate}" for fate in FATES if fates[fate])
    return f"{path}: {len(job):,} track{'s' * (len(job) > 1)}, {motion}: {ends}"


def _seabed(files: Files, reading: FileSettings) -> OwnSeabed | None:
    """The seabed under the currents, unless their own levels follow it."""
    seabed, currents = files.bathymetry, files.currents
    if seabed is None or currents is None or is_floor_of(seabed, currents):
        return None
    return OwnSeabed(crop(seabed, currents.file_grid.extent), memory=reading.memory / 4)
