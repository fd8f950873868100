"""Tiles of a streamed seabed load in the background while the user moves the camera."""

from .proxies import Proxy

_LOOK_AGAIN = 250  # ms between frames while tiles arrive


class Loading:
    """A drag, the frame that ends it, and those that follow until all tiles are there do not wait for any.

    All other frames wait, so a screenshot or a movie is always whole.
    """

    def __init__(self, view: Proxy) -> None:
        self._view = view
        self._was_dragged = self._is_ours = False
        self._timer = self._observer = 0
        self.frames = 0  # that were drawn again for late tiles

    def waits(self, dragged: bool) -> bool:
        """Whether the frame that starts now should."""
        is_casual, self._was_dragged = dragged or self._was_dragged or self._is_ours, dragged
        return not (is_casual and self._view.GetInteractor())

    def draw_again_soon(self) -> None:
        if not self._timer and (interactor := self._view.GetInteractor()):
            self._observer = self._observer or interactor.AddObserver("TimerEvent", self._on_timer)
            self._timer = interactor.CreateOneShotTimer(_LOOK_AGAIN)

    def close(self) -> None:
        if self._observer and (interactor := self._view.GetInteractor()):
            interactor.RemoveObserver(self._observer)

    def _on_timer(self, *_: object) -> None:
        is_due, self._timer = self._timer and not self._was_dragged, 0
        if is_due:
            self._is_ours, self.frames = True, self.frames + 1
            try:
                self._view.StillRender()
            finally:
                self._is_ours = False
