"""The shapes of pieces. What is left as None is chosen from the mesh. See docs/patterns.md."""
from collections.abc import Sequence
from dataclasses import dataclass

from ._basics import Vector


@dataclass(frozen=True)
class Uniform:
    """Pieces of much the same size."""


@dataclass(frozen=True)
class Clustered:
    clusters: int | None = None


@dataclass(frozen=True)
class Impact:
    center: Vector | None = None
    radius: float | None = None


@dataclass(frozen=True)
class Radial:
    center: Vector | None = None
    axis: Vector | None = None


@dataclass(frozen=True)
class Splinter:
    axis: Vector | None = None
    stretch: float = 6


@dataclass(frozen=True)
class Brick:
    size: Vector | None = None


@dataclass(frozen=True)
class Slice:
    axis: Vector | None = None


@dataclass(frozen=True)
class Planes:
    @dataclass(frozen=True)
    class Plane:
        point: Vector
        normal: Vector

    planes: Sequence[Plane]


@dataclass(frozen=True)
class Parts:
    gap: float | None = None


Pattern = Uniform | Clustered | Impact | Radial | Splinter | Brick | Slice | Planes | Parts
