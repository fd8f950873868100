"""A model as binary glTF 2.0. Data is unlit, so that it keeps the colours of its legend."""

import io
import json
import struct
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from vtk_ocean.geo.view import View
from vtk_ocean.scene.export.model import Model
from vtk_ocean.scene.export.parts import Part
from vtk_ocean.support.arrays import Floats

_Z_UP = [1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1]  # the root node turns our z into glTF's y
_UNLIT = "KHR_materials_unlit"
_MODES = {1: 0, 2: 1, 3: 4}  # by a cell's corners: points, lines, triangles
_COMPONENTS = {"f": 5126, "I": 5125}
_VERTICES, _INDICES = 34962, 34963
_NEAREST, _LINEAR, _MIPMAPPED, _CLAMPED = 9728, 9729, 9987, 33071
_SAMPLERS = [
    {"magFilter": _LINEAR, "minFilter": _MIPMAPPED, "wrapS": _CLAMPED, "wrapT": _CLAMPED},
    {"magFilter": _NEAREST, "minFilter": _NEAREST, "wrapS": _CLAMPED, "wrapT": _CLAMPED},
]


def glb_of(model: Model) -> bytes:
    """Points are measured from the model's middle at sea level, which the asset's extras give as `origin`."""
    drawn = [
        (part, part.cells[np.isfinite(part.points.sum(axis=1)[part.cells].sum(axis=1))])
        for part in model.parts
    ]
    drawn = [(part, cells) for part, cells in drawn if len(cells)]
    points = np.concatenate([part.points[np.unique(cells)] for part, cells in drawn])
    origin = (points.min(axis=0) + points.max(axis=0)) / 2 * (1, 1, 0)
    file = _File()
    nodes: list[dict[str, Any]] = [
        {"name": part.name, "mesh": file.add_part(part, cells, origin)} for part, cells in drawn
    ]
    nodes += [
        {"name": text, "translation": (at - origin).tolist(), "extras": {"label": True}}
        for text, at in model.labels
    ]
    camera = file.add("cameras", _camera(model.view, float(np.ptp(points, axis=0).max())))
    right, up, forward = model.view.basis.tolist()
    pose = [*right, 0, *up, 0, *(-part for part in forward), 0, *(model.view.eye - origin).tolist(), 1]
    nodes.append({"name": "camera", "camera": camera, "matrix": pose})
    root = {"name": "ocean", "matrix": _Z_UP, "children": list(range(1, len(nodes) + 1))}
    facts = {**model.facts, "origin": origin.tolist(), "focus": (model.view.focus - origin).tolist()}
    head = {"asset": {"version": "2.0", "generator": "vtk-ocean", "extras": facts}}
    return file.packed(head | {"scene": 0, "scenes": [{"nodes": [0]}], "nodes": [root, *nodes]})


class _File:
    def __init__(self) -> None:
        self._lists: dict[str, list[Any]] = {}
        self._buffer = bytearray()

    def add(self, kind: str, item: Any) -> int:
        self._lists.setdefault(kind, []).append(item)
        return len(self._lists[kind]) - 1

    def add_part(self, part: Part, cells: NDArray[Any], origin: Floats) -> int:
        used, corners = np.unique(cells, return_inverse=True)
        attributes = {"POSITION": self._add_array((part.points[used] - origin).astype("<f4"), _VERTICES)}
        paint: dict[str, Any] = {
            "baseColorFactor": _linear(np.array(part.colour, float)).tolist(),
            "metallicFactor": 0,
        }
        is_opaque = part.colour[3] == 1
        if part.colours is not None:
            attributes["COLOR_0"] = self._add_array(_linear(part.colours[used]).astype("<f4"), _VERTICES)
            is_opaque &= bool(part.colours[used, 3].min() == 1)
        if part.texture is not None and part.places is not None:
            attributes["TEXCOORD_0"] = self._add_array(
                np.nan_to_num(part.places[used]).astype("<f4"), _VERTICES
            )
            image = self.add(
                "images", {"bufferView": self._add_bytes(_png(part.texture)), "mimeType": "image/png"}
            )
            sampler = self.add("samplers", _SAMPLERS[part.is_lookup])
            paint["baseColorTexture"] = {"index": self.add("textures", {"source": image, "sampler": sampler})}
        material = {
            "pbrMetallicRoughness": paint,
            "doubleSided": True,
            "alphaMode": "OPAQUE" if is_opaque else "BLEND",
        }
        primitive = {
            "attributes": attributes,
            "indices": self._add_array(corners.reshape(-1, 1).astype("<u4"), _INDICES),
            "material": self.add(
                "materials", material | ({} if part.is_lit else {"extensions": {_UNLIT: {}}})
            ),
            "mode": _MODES[cells.shape[1]],
        }
        return self.add("meshes", {"name": part.name, "primitives": [primitive]})

    def packed(self, document: dict[str, Any]) -> bytes:
        document = document | self._lists | {"buffers": [{"byteLength": len(self._buffer)}]}
        if any("extensions" in material for material in self._lists["materials"]):
            document["extensionsUsed"] = [_UNLIT]
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        head = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self._buffer), len(text), b"JSON")
        return b"".join([head, text, struct.pack("<I4s", len(self._buffer), b"BIN"), self._buffer])

    def _add_array(self, rows: NDArray[Any], target: int) -> int:
        accessor = {
            "bufferView": self._add_bytes(rows.tobytes(), target=target),
            "componentType": _COMPONENTS[rows.dtype.char],
            "type": "SCALAR" if rows.shape[1] == 1 else f"VEC{rows.shape[1]}",
            "count": len(rows),
        }
        return self.add(
            "accessors", accessor | {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        )

    def _add_bytes(self, content: bytes, **more: int) -> int:
        view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": len(content), **more}
        self._buffer += content + bytes(-len(content) % 4)
        return self.add("bufferViews", view)


def _camera(view: View, width: float) -> dict[str, Any]:
    distance = float(np.linalg.norm(np.subtract(view.focus, view.eye)))
    planes = {"znear": distance / 100, "zfar": 2 * (distance + 2 * width)}
    if view.parallel_scale is None:
        return {"type": "perspective", "perspective": {"yfov": float(np.radians(view.view_angle)), **planes}}
    sides = {"xmag": view.parallel_scale * view.size[0] / view.size[1], "ymag": view.parallel_scale}
    return {"type": "orthographic", "orthographic": sides | planes}


def _linear(rgba: Floats) -> Floats:
    """glTF's factors and vertex colours are linear light, and ours are sRGB."""
    rgb = rgba[..., :3]
    light = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return np.concatenate([light, rgba[..., 3:]], axis=-1).clip(0, 1)


def _png(texels: NDArray[np.uint8]) -> bytes:
    file = io.BytesIO()
    Image.fromarray(texels.squeeze(2) if texels.shape[2] == 1 else texels).save(file, "png")
    return file.getvalue()
