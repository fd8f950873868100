"""VTK's FXAA, spared the pixels that it would leave as they are.

llvmpipe runs every branch of a shader for every pixel, so FXAA's search along edges takes as long on open
water as on a coast. But it does skip pixels that fail the stencil test. So a short shader marks those with
contrast in a stencil, and FXAA runs through that. The picture is the same.
"""

from vtkmodules.vtkCommonCore import VTK_UNSIGNED_CHAR
from vtkmodules.vtkFiltersSources import vtkProgrammableSource
from vtkmodules.vtkRenderingCore import vtkActor2D, vtkPolyDataMapper2D, vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLFramebufferObject, vtkOpenGLFXAAFilter, vtkTextureObject

from vtk_ocean.algorithms.failures import reporting
from vtk_ocean.render.layer import Stage
from vtk_ocean.render.llvmpipe import is_llvmpipe
from vtk_ocean.render.sea.meshes import screen_triangle
from vtk_ocean.render.shader import ShadedActor, ShadedLayer
from vtk_ocean.render.textures import plain_texture

_DEPTH_TEST, _STENCIL_TEST, _STENCIL_BUFFER_BIT = 0x0B71, 0x0B90, 0x0400  # OpenGL's numbers
_EQUAL, _ALWAYS, _KEEP, _REPLACE = 0x0202, 0x0207, 0x1E00, 0x1E01
_ROUNDING = 0.999  # of FXAA's thresholds


class Antialiasing(ShadedLayer):
    """Takes over, frame by frame, the FXAA of a renderer that has it switched on."""

    def __init__(self, renderer: vtkRenderer) -> None:
        super().__init__(renderer)
        self._contrast = ShadedActor(renderer, screen_triangle())
        self._contrast.use("whole_screen_vertex", "contrast")
        self._picture, self._stencil = (plain_texture(vtkTextureObject.Nearest) for _ in range(2))
        self._framebuffer, self._fxaa = vtkOpenGLFramebufferObject(), vtkOpenGLFXAAFilter()
        # VTK has no event between the geometry and the overlays, but it updates an overlay's source then.
        self._source, mapper = vtkProgrammableSource(), vtkPolyDataMapper2D()
        self._source.AddObserver("StartEvent", self._smooth)
        mapper.SetInputConnection(self._source.GetOutputPort())
        self._first_overlay = vtkActor2D()
        self._first_overlay.SetMapper(mapper)
        self.before_frame(Stage.LAST, self._take_over)

    def after_frame(self) -> None:
        if self.renderer.HasViewProp(self._first_overlay):
            self.renderer.GetViewProps().RemoveItem(self._first_overlay)
            self.renderer.UseFXAAOn()

    def remove(self) -> None:
        super().remove()
        self._source.RemoveAllObservers()
        self._contrast.release()
        if self._picture.GetHandle():
            window = self._picture.GetContext()
            window.MakeCurrent()
            for resource in (self._framebuffer, self._picture, self._stencil, self._contrast.actor):
                resource.ReleaseGraphicsResources(window)
            self._fxaa.ReleaseGraphicsResources()

    def _take_over(self) -> None:
        renderer, window = self.renderer, self.renderer.GetRenderWindow()
        is_plain = not (
            renderer.GetPass() or window.GetMultiSamples() or renderer.GetVolumes().GetNumberOfItems()
        )
        if renderer.GetUseFXAA() and is_plain and is_llvmpipe(window):
            renderer.UseFXAAOff()
            renderer.GetViewProps().InsertItem(-1, self._first_overlay)
            self._source.Modified()

    def _smooth(self, *_: object) -> None:
        window = self.renderer.GetRenderWindow()
        state = window.GetState()
        self._copy_picture()
        state.Push()
        with reporting():
            self._bind_stencil()
            state.vtkglEnable(_STENCIL_TEST)
            self._mark_contrast()
            self._framebuffer.AddColorAttachment(
                0, window.GetRenderFramebuffer().GetColorAttachmentAsTextureObject(0)
            )
            self._framebuffer.ActivateBuffer(0)
            state.vtkglStencilFunc(_EQUAL, 1, 1)
            state.vtkglStencilOp(_KEEP, _KEEP, _KEEP)
            self._fxaa.UpdateConfiguration(self.renderer.GetFXAAOptions())
            self._fxaa.Execute(self.renderer)
            self._framebuffer.RemoveColorAttachment(0)
        state.vtkglDisable(_STENCIL_TEST)
        state.Pop()

    def _copy_picture(self) -> None:
        window, (width, height, x, y) = self.renderer.GetRenderWindow(), _viewport(self.renderer)
        if not self._picture.GetHandle():
            for resource in (self._framebuffer, self._picture, self._stencil):
                resource.SetContext(window)
            self._picture.Allocate2D(width, height, 4, VTK_UNSIGNED_CHAR)
        self._picture.Resize(width, height)
        self._picture.CopyFromFrameBuffer(x, y, 0, 0, width, height)
        options = self.renderer.GetFXAAOptions()
        thresholds = options.GetHardContrastThreshold(), options.GetRelativeContrastThreshold()
        self._contrast.uniforms = {
            "picture": self._picture,
            "corner": (x, y),
            "lastPixel": (width - 1, height - 1),
            "thresholds": [_ROUNDING * each for each in thresholds],
        }

    def _bind_stencil(self) -> None:
        size = tuple(self.renderer.GetRenderWindow().GetActualSize())
        self._framebuffer.Bind()
        if size != (self._stencil.GetWidth(), self._stencil.GetHeight()):
            self._stencil.AllocateDepthStencil(*size)
            self._framebuffer.AddDepthAttachment(self._stencil)
        self._framebuffer.DeactivateDrawBuffers()
        self._framebuffer.DeactivateReadBuffer()

    def _mark_contrast(self) -> None:
        state = self.renderer.GetRenderWindow().GetState()
        state.vtkglClear(_STENCIL_BUFFER_BIT)
        state.vtkglDisable(_DEPTH_TEST)
        state.vtkglStencilFunc(_ALWAYS, 1, 1)
        state.vtkglStencilOp(_KEEP, _KEEP, _REPLACE)
        self._contrast.actor.RenderOpaqueGeometry(self.renderer)
        self._contrast.finish()


def _viewport(renderer: vtkRenderer) -> list[int]:
    """Its width, height and corner in the window."""
    parts = [[0] for _ in range(4)]
    renderer.GetTiledSizeAndOrigin(*parts)
    return [part[0] for part in parts]
