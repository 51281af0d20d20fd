"""Regions, and the effects of fields. See docs/fields.md."""
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

from ._basics import ALL_LAYERS, Transform, Vector
from ._native import ScalarValue, VectorValue

ScalarLike: TypeAlias = float | ScalarValue
VectorLike: TypeAlias = Vector | VectorValue


@dataclass(frozen=True)
class Region:
    """The default one is everywhere."""

    class Kind(IntEnum):
        Everywhere, Box, Sphere, HalfSpace = range(4)

    kind: Kind = Kind.Everywhere
    pose: Transform = Transform()
    size: Vector = (0, 0, 0)
    radius: float = 0

    @staticmethod
    def box(size: Vector, position: Vector = (0, 0, 0),
            rotation: Vector = (0, 0, 0, 1)) -> "Region":
        return Region(Region.Kind.Box, Transform(position, rotation), size)

    @staticmethod
    def sphere(radius: float, position: Vector = (0, 0, 0)) -> "Region":
        return Region(Region.Kind.Sphere, Transform(position), radius=radius)

    @staticmethod
    def below(height: float) -> "Region":
        return Region(Region.Kind.HalfSpace, Transform((0, height, 0)))


@dataclass(frozen=True)
class Anchor:
    """Holds still every piece that reaches into the region."""


@dataclass(frozen=True)
class Release:
    """Frees those pieces from their anchors."""


@dataclass(frozen=True)
class Kill:
    """Removes bodies and pieces."""


@dataclass(frozen=True)
class Force:
    value: VectorLike


@dataclass(frozen=True)
class Acceleration:
    value: VectorLike


@dataclass(frozen=True)
class Torque:
    value: VectorLike


@dataclass(frozen=True)
class Impulse:
    value: VectorLike


@dataclass(frozen=True)
class LinearVelocity:
    value: VectorLike


@dataclass(frozen=True)
class AngularVelocity:
    value: VectorLike


@dataclass(frozen=True)
class Drag:
    rate: ScalarLike = 1
    wind: VectorLike = (0, 0, 0)


@dataclass(frozen=True)
class Strain:
    stress: ScalarLike = 1e15


@dataclass(frozen=True)
class Decay:
    rate: ScalarLike = 1


@dataclass(frozen=True)
class Sleep:
    speed: ScalarLike = 0.2


@dataclass(frozen=True)
class Disable:
    speed: ScalarLike = 1e9


@dataclass(frozen=True)
class CollisionGroup:
    layers: int = 1
    collides_with: int = ALL_LAYERS


@dataclass(frozen=True)
class Explosion:
    radius: float = 2
    speed: float = 15
    pressure: float = 3e8


Effect = (Anchor | Release | Kill | Force | Acceleration | Torque | Impulse | LinearVelocity
          | AngularVelocity | Drag | Strain | Decay | Sleep | Disable | CollisionGroup | Explosion)
