"""Frames into a picture or a movie. A movie is streamed, so its length costs no memory."""

import errno
import subprocess
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import imageio_ffmpeg
import numpy as np
from numpy.typing import NDArray
from PIL.Image import fromarray

from vtk_ocean.support.output import atomic_write

Image = NDArray[np.uint8]  # rows from the top, columns, RGB

_ENCODERS = {
    # Players want yuv420p, which wants even sides. The stream says that it is sRGB, as the legend is.
    ".mp4": "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,"
    "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 "
    "-c:v libx264 -crf 18 -preset fast -pix_fmt yuv420p -movflags +faststart",
    # A palette for each frame: one for the whole movie would hold every frame in memory.
    ".gif": "-vf split[a][b];[a]palettegen=stats_mode=single:reserve_transparent=0[p];"
    "[b][p]paletteuse=new=1:dither=bayer -gifflags -transdiff -loop 0",
}
_PNG = {"compress_type": zlib.Z_RLE}  # five times as fast as a search for matches, and nearly as small
_JPEG = {"quality": 95, "subsampling": 0}  # colour at full resolution, for thin arrows
_TIFF = {"compression": "tiff_lzw"}
_OPTIONS: dict[str, Any] = {".png": _PNG, ".jpg": _JPEG, ".jpeg": _JPEG, ".tif": _TIFF, ".tiff": _TIFF}


def write_picture(image: Image, path: Path, dpi: float | None = None) -> None:
    options = _OPTIONS[path.suffix.lower()] | ({"dpi": (dpi, dpi)} if dpi else {})
    with atomic_write(path) as temporary:
        fromarray(image).save(temporary, **options)


def write_movie(frames: Iterable[Image], path: Path, size: tuple[int, int], fps: float) -> None:
    source = f"-loglevel error -xerror -f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {fps} -i -"
    command = [imageio_ffmpeg.get_ffmpeg_exe(), *source.split(), *_ENCODERS[path.suffix.lower()].split()]
    with atomic_write(path) as temporary, tempfile.TemporaryFile("w+") as log:
        ffmpeg = subprocess.Popen([*command, f"file:{temporary}"], stdin=subprocess.PIPE, stderr=log)
        try:
            with ffmpeg:
                assert ffmpeg.stdin is not None
                for frame in frames:
                    ffmpeg.stdin.write(frame.tobytes())
        except OSError as error:
            # If ffmpeg has stopped, its log says why. Windows calls a dead pipe an invalid argument.
            if error.errno not in (errno.EPIPE, errno.EINVAL) or not ffmpeg.wait():
                raise
        log.seek(0)
        if (complaint := log.read().strip()) or ffmpeg.returncode:
            raise OSError(complaint.rpartition(": ")[2] or f"ffmpeg stopped with status {ffmpeg.returncode}")
