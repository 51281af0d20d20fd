"""Meshes and shapes: <rubble/mesh.hpp> and <rubble/shape.hpp>."""
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._basics import Rows, Vector

# The rows of a collection's tables.
RANGE = np.dtype([("first", "u4"), ("count", "u4")])
PIECE = np.dtype([("center", "f4", 3), ("volume", "f4"), ("gyration", "f4", (3, 3)),
                  ("vertices", RANGE), ("triangles", RANGE), ("hulls", RANGE)])
BOND = np.dtype([("pieces", "u4", 2), ("area", "f4"), ("center", "f4", 3), ("normal", "f4", 3),
                 ("spread", "f4", (3, 3))])


class UpAxis(IntEnum):
    X, Y, Z = range(3)


class Wrap(IntEnum):
    Repeat, Clamp, Mirror = range(3)


class AlphaMode(IntEnum):
    Opaque, Mask, Blend = range(3)


@dataclass(frozen=True)
class Texture:
    name: str = ""
    bytes: Rows = field(default=(), repr=False)  # Of a PNG or JPEG file.


@dataclass(frozen=True)
class TextureSlot:
    texture: int = -1
    uv_set: int = 0
    wrap_u: Wrap = Wrap.Repeat
    wrap_v: Wrap = Wrap.Repeat


@dataclass(frozen=True)
class SurfaceMaterial:
    name: str = ""
    base_color: Vector = (1, 1, 1, 1)  # Linear.
    metallic: float = 0
    roughness: float = 1
    emissive: Vector = (0, 0, 0, 1)
    transmission: float = 0
    alpha_mode: AlphaMode = AlphaMode.Opaque
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    base_color_map: TextureSlot = TextureSlot()
    metallic_roughness_map: TextureSlot = TextureSlot()
    normal_map: TextureSlot = TextureSlot()
    occlusion_map: TextureSlot = TextureSlot()
    emissive_map: TextureSlot = TextureSlot()


# Any rows may be given, and a mesh that rubble makes has arrays.
MeshRows = NDArray[Any] | Any


@dataclass(eq=False)
class Mesh:
    """Only the first two are needed. Each other list is empty or complete."""

    positions: MeshRows
    triangles: MeshRows  # Anticlockwise seen from outside.
    normals: MeshRows = ()
    uv_sets: Sequence[MeshRows] = ()  # The origin is at an image's top left.
    colors: MeshRows = ()
    triangle_materials: MeshRows = ()
    triangle_parts: MeshRows = ()
    materials: Sequence[SurfaceMaterial] = ()
    textures: Sequence[Texture] = ()
    parts: Sequence[str] = ()


@dataclass(frozen=True)
class Sphere:
    radius: float = 0.5


@dataclass(frozen=True)
class Box:
    size: Vector = (1, 1, 1)


@dataclass(frozen=True)
class Plane:
    """Everything below y = 0."""


@dataclass(frozen=True)
class Convex:
    points: Rows


@dataclass(frozen=True)
class Capsule:
    radius: float = 0.5
    length: float = 1


@dataclass(frozen=True)
class TaperedCapsule:
    bottom_radius: float = 0.5
    top_radius: float = 0.25
    length: float = 1


@dataclass(frozen=True)
class TriangleMesh:
    mesh: Mesh


@dataclass(frozen=True)
class HeightField:
    columns: int
    heights: Rows  # One flat list, row after row.
    size: Vector = (1, 1)


@dataclass(frozen=True)
class CompoundPart:
    shape: "Shape"
    position: Vector = (0, 0, 0)
    rotation: Vector = (0, 0, 0, 1)


@dataclass(frozen=True)
class Compound:
    parts: Sequence[CompoundPart]


Shape = (Sphere | Box | Plane | Convex | Capsule | TaperedCapsule | TriangleMesh | HeightField
         | Compound)


@dataclass(frozen=True)
class Interior:
    """How cut faces look."""

    color: Vector | None = None  # Linear RGBA.
    texture: Texture = Texture()
    texture_size: float = 1
