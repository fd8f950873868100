"""What a host (PyVista or ParaView) tells a layer before each frame of the picture."""

from dataclasses import dataclass

from vtk_ocean.geo.view import View


@dataclass(frozen=True)
class FrameState:
    """An algorithm lists in `follows` those of these names that its output depends on."""

    time: float = 0.0  # data time: seconds from the start of the layer's own data
    playback_time: float = 0.0  # seconds as the viewer lives them, which moves the waves
    speedup: float | None = None  # data seconds to a playback second
    view: View | None = None
    focus_depth: float | None = None  # true metres, of the vehicle that the camera follows
    draft: bool = False  # speed before beauty, as while the camera is dragged
    waits: bool = (
        True  # for the seabed's tiles. If not, they load in the background, and a later frame has them.
    )
    is_timed: bool = True  # False until the user chooses a time: what grows with time is then shown whole
