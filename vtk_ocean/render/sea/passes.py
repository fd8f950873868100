"""The scene drawn into textures: below the water for refraction, and mirrored in it for reflection."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from vtkmodules.vtkCommonCore import VTK_UNSIGNED_CHAR
from vtkmodules.vtkRenderingCore import vtkActor, vtkCamera, vtkProp, vtkRenderer
from vtkmodules.vtkRenderingOpenGL2 import vtkOpenGLFramebufferObject, vtkSSAAPass, vtkTextureObject

from vtk_ocean.render.shader import vtk_matrix
from vtk_ocean.render.textures import plain_texture
from vtk_ocean.support.arrays import Floats

_LEAST_GAP = 0.01  # from the eye to a clipping plane, in near distances: with less, depths are lost
_BLEND = 0x0BE2  # GL_BLEND
_MIRROR_SIZE = 0.6  # of the picture's: ripples blur the reflection, so it needs fewer pixels
_MIRROR_FILL = 0.8  # the rest is a margin for it to sway into, so that the tiles of a large screenshot join


class Pass:
    """A renderer that belongs to no window, and draws the main one's props into two textures."""

    def __init__(self, main: vtkRenderer) -> None:
        self.main = main
        self.colour = plain_texture(vtkTextureObject.Linear)
        self.depth = plain_texture(vtkTextureObject.Nearest)
        self.camera = vtkCamera()
        self._framebuffer = vtkOpenGLFramebufferObject()
        self._renderer = vtkRenderer()
        self._renderer.SetActiveCamera(self.camera)
        self._renderer.SetBackground(0, 0, 0)
        self._renderer.SetBackgroundAlpha(0)
        self._renderer.LightFollowCameraOff()  # the lights stay where the main camera has put them
        self._renderer.AutomaticLightCreationOff()
        self._renderer.UseOITOff()

    def render(self, props: Sequence[vtkProp], projection: Floats, size: tuple[int, int]) -> None:
        window, renderer = self.main.GetRenderWindow(), self._renderer
        self.camera.SetExplicitProjectionTransformMatrix(vtk_matrix(projection))
        self.camera.UseExplicitProjectionTransformMatrixOn()
        renderer.SetRenderWindow(window)
        corner = np.array(window.GetTileViewport()[:2])
        renderer.SetViewport(*corner, *(corner + np.divide(size, window.GetSize())))
        self._borrow_lights()
        # Straight into the collection: RemoveViewProp would free the buffers that the main renderer needs.
        for prop in props:
            renderer.GetViewProps().AddItem(prop)
        state = window.GetState()
        state.PushFramebufferBindings()
        self._bind(size)
        blends = state.GetEnumState(_BLEND)
        state.SetEnumState(_BLEND, blends and not all(map(_is_solid, props)))  # blending costs a twentieth
        renderer.Render()
        state.SetEnumState(_BLEND, blends)
        state.PopFramebufferBindings()
        renderer.GetViewProps().RemoveAllItems()
        renderer.SetRenderWindow(None)  # it would not notice if the window were deleted
        self._borrow_lights()

    def release(self) -> None:
        if self.colour.GetHandle():
            window = self.colour.GetContext()
            for resource in (self._framebuffer, self.colour, self.depth):
                resource.ReleaseGraphicsResources(window)

    def _borrow_lights(self) -> None:
        """A shader program keeps the lights as the last renderer's camera saw them, unless they seem new."""
        self._renderer.RemoveAllLights()
        for light in self.main.GetLights():
            self._renderer.AddLight(light)
            light.Modified()

    def _bind(self, size: tuple[int, int]) -> None:
        if not self.colour.GetHandle():
            self._allocate(size)
        self.colour.Resize(*size)
        self.depth.Resize(*size)
        self._framebuffer.Bind()
        self._framebuffer.ActivateDrawBuffer(0)

    def _allocate(self, size: tuple[int, int]) -> None:
        self._framebuffer = vtkOpenGLFramebufferObject()
        for resource in (self._framebuffer, self.colour, self.depth):
            resource.SetContext(self.main.GetRenderWindow())
        self.colour.Allocate2D(*size, 4, VTK_UNSIGNED_CHAR)
        self.depth.AllocateDepth(*size, vtkTextureObject.Float32)
        self._framebuffer.Bind()
        self._framebuffer.AddColorAttachment(0, self.colour)
        self._framebuffer.AddDepthAttachment(self.depth)


class RefractionPass(Pass):
    """The main camera's picture, clipped to below the water."""

    def draw(self, props: Sequence[vtkProp], crest: float, is_swayed: bool) -> dict[str, Any]:
        """Keep what is under the highest crest, and give what `scene.glsl` reads.

        An eye among the waves or under them is on the side that is kept, and then nothing is clipped.
        A picture that is read pixel for pixel goes unfiltered, which takes half the time.
        """
        is_filtered = is_swayed or isinstance(self.main.GetPass(), vtkSSAAPass)
        self.colour.SetMinificationFilter(self.colour.Linear if is_filtered else self.colour.Nearest)
        self.colour.SetMagnificationFilter(self.colour.GetMinificationFilter())
        camera = self.main.GetActiveCamera()
        self.camera.DeepCopy(camera)
        view, main = _view_matrix(camera), _projection_matrix(self.main)
        height, near = camera.GetPosition()[2], camera.GetClippingRange()[0]
        top, projection = crest + 1e-4 * abs(height), main
        if camera.GetParallelProjection() or height > 2 * top + _LEAST_GAP * near:
            props, projection = clipped(props, main, view, (0, 0, -1, top))
        self.render(props, projection, _pixels_drawn(self.main))
        return {
            "refraction": self.colour,
            "refractionDepth": self.depth,
            "refractionRange": _range_row(projection, camera),
            "toMainDepth": lambda: (_projection_matrix(self.main) @ np.linalg.inv(projection))[2],
            "depthSlack": self._slack(),
        }

    def _slack(self) -> tuple[float, float]:
        """How far the main pass's depths may stray from these: in pixels' steps, and in distances."""
        if isinstance(self.main.GetPass(), vtkSSAAPass):
            return 0.7, 4 / self.main.GetSize()[1]
        return 0.7 if self.main.GetRenderWindow().GetMultiSamples() else 0.05, 0.0


class ReflectionPass(Pass):
    """The picture from the main camera's mirror image, clipped to the eye's side of the water."""

    def draw(self, props: Sequence[vtkProp], level: float, submerged: bool, blur: float) -> dict[str, Any]:
        """`blur` is how many times coarser than usual the picture may be."""
        camera, side = self.main.GetActiveCamera(), -1 if submerged else 1
        if not camera.GetParallelProjection():  # a mirror through the eye has no picture
            gap = side * (camera.GetPosition()[2] - level)
            level -= side * max(_LEAST_GAP * camera.GetClippingRange()[0] - gap, 0.0)
        flip, lift = np.array([1, 1, -1]), np.array([0, 0, 2 * level])
        self.camera.DeepCopy(camera)
        self.camera.SetPosition(flip * camera.GetPosition() + lift)
        self.camera.SetFocalPoint(flip * camera.GetFocalPoint() + lift)
        self.camera.SetViewUp(flip * camera.GetViewUp())
        view, main = _view_matrix(self.camera), _projection_matrix(self.main)
        main[0, 2:] *= -1  # a mirrored camera swaps left and right, and so must an off-axis window
        main[:2] *= _MIRROR_FILL
        props, projection = clipped(props, main, view, (0, 0, side, -side * level))
        width, height = (int(np.ceil(pixels * _MIRROR_SIZE / blur)) for pixels in _pixels_drawn(self.main))
        self.render(props, projection, (width, height))
        return {
            "mirrorFill": _MIRROR_FILL,
            "reflection": self.colour,
            "reflectionSize": (width, height),
            "reflectionDepth": self.depth,
            "reflectionRange": _range_row(projection, camera),
        }


def camera_uniforms(renderer: vtkRenderer) -> dict[str, Any]:
    to_clip = _projection_matrix(renderer) @ _turn(_view_matrix(renderer.GetActiveCamera()))
    turn_to_screen = 0.5 * to_clip[:2, :2].T.ravel()
    return {"toClip": to_clip, "fromClip": np.linalg.inv(to_clip), "turnToScreen": turn_to_screen}


def clipped(
    props: Sequence[vtkProp], projection: Floats, view: Floats, plane: Sequence[float]
) -> tuple[Sequence[vtkProp], Floats]:
    """The props and the projection that draw only the points with `plane . (x, y, z, 1) > 0`.

    The plane, which the eye must be outside of, becomes the near plane: Lengyel's oblique frustum (2005).
    Unlike a mapper's clipping plane, that changes nothing in a user's actor.
    """
    in_clip_space = np.linalg.solve((projection @ view).T, plane)
    at_farthest_corner = np.abs(in_clip_space[:3]).sum() + in_clip_space[3]
    if at_farthest_corner <= 0:  # nothing in view is beyond the plane
        return [], projection
    oblique = projection.copy()
    oblique[2] = 2 * in_clip_space @ projection / at_farthest_corner - projection[3]
    return props, oblique


def is_opaque_actor(prop: vtkProp) -> bool:
    return (
        isinstance(prop, vtkActor) and prop.HasOpaqueGeometry() and not prop.HasTranslucentPolygonalGeometry()
    )


def _is_solid(prop: Any) -> bool:
    """An actor that is drawn among the opaque ones may still let some light through."""
    return is_opaque_actor(prop) and prop.GetProperty().GetOpacity() == 1


def _range_row(projection: Floats, camera: vtkCamera) -> Floats:
    """From clip coordinates to the distance ahead of the eye; in perspective, to its reciprocal."""
    inverse = np.linalg.inv(projection)
    return -inverse[2] if camera.GetParallelProjection() else inverse[3]


def _view_matrix(camera: vtkCamera) -> Floats:
    return np.reshape(camera.GetModelViewTransformMatrix().GetData(), (4, 4))


def _turn(view: Floats) -> Floats:
    """A view matrix for points that are measured from the eye, as the shaders' are."""
    turn = view.copy()
    turn[:3, 3] = 0
    return turn


def _projection_matrix(renderer: vtkRenderer) -> Floats:
    matrix = renderer.GetActiveCamera().GetProjectionTransformMatrix(renderer.GetTiledAspectRatio(), -1, 1)
    return np.reshape(matrix.GetData(), (4, 4))


def _pixels_drawn(renderer: vtkRenderer) -> tuple[int, int]:
    """The renderer's size, or in a large screenshot that of its part of the present tile."""
    window = renderer.GetRenderWindow()
    own, tile = np.reshape(renderer.GetViewport(), (2, 2)), np.reshape(window.GetTileViewport(), (2, 2))
    corners = np.floor((np.clip(own, tile[0], tile[1]) - tile[0]) * window.GetSize() + 0.5)
    width, height = np.maximum(corners[1] - corners[0], 1)
    return int(width), int(height)
