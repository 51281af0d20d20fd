"""The options of bodies, destructibles and joints. The C++ headers say more about each."""
from dataclasses import dataclass
from enum import IntEnum
from math import inf

from ._basics import ALL_LAYERS, Rows, Vector
from ._fields import Region


class Motion(IntEnum):
    Dynamic, Static, Kinematic = range(3)


class Simd(IntEnum):
    Best, Portable, Sse4, Avx2, Avx512 = range(5)


class SpatialIndex(IntEnum):
    Tree, Grid, Hybrid = range(3)


@dataclass(frozen=True)
class Grain:
    tension: float = 0
    compression: float = 0
    young_modulus: float = 0
    direction: Vector = (0, 0, 0)


@dataclass(frozen=True)
class Material:
    """The defaults are concrete's. rubble.materials has others."""

    density: float = 2400
    friction: float = 0.6
    restitution: float = 0
    tension: float = 3e6
    shear: float = 6e6
    compression: float = 30e6
    young_modulus: float = 30e9
    rolling_resistance: float = 0
    grain: Grain = Grain()
    tag: int = 0


@dataclass(frozen=True)
class Filter:
    layers: int = 1
    collides_with: int = ALL_LAYERS
    query_layers: int = 1


@dataclass(frozen=True)
class Damping:
    linear: float = 0
    angular: float = 0


@dataclass(frozen=True)
class Zone:
    region: Region = Region()
    surface: str = ""
    pieces: Rows = ()
    material: Material | None = None
    strength: float = 1  # inf for unbreakable.


@dataclass(frozen=True)
class Debris:
    after_sleep: float = inf
    after_break: float = inf
    shrink_time: float = 0.5
    min_size: float = 0
    max_size: float = inf


@dataclass(frozen=True)
class Cutting:
    pieces: int = 0
    min_size: float = 0.02
    max_pieces: int = 2000
    seed: int = 1


@dataclass(frozen=True)
class Ray:
    origin: Vector
    direction: Vector
    distance: float = 1e6
    max_hits: int = 1


@dataclass(frozen=True)
class Limit:
    low: float = -inf
    high: float = inf


@dataclass(frozen=True)
class Motor:
    speed: float = 0
    max_force: float = 0


@dataclass(frozen=True)
class FixedJoint:
    """Allows no motion."""


@dataclass(frozen=True)
class BallJoint:
    axis: Vector = (0, 1, 0)
    swing: float = inf
    twist: Limit = Limit()


@dataclass(frozen=True)
class HingeJoint:
    axis: Vector = (0, 1, 0)
    limits: Limit = Limit()


@dataclass(frozen=True)
class SliderJoint:
    axis: Vector = (0, 1, 0)
    limits: Limit = Limit()


@dataclass(frozen=True)
class DistanceJoint:
    other_anchor: Vector = (0, 0, 0)
    limits: Limit | None = None


JointType = FixedJoint | BallJoint | HingeJoint | SliderJoint | DistanceJoint
