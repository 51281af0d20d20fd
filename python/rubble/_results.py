"""What worlds, caches and bakes report. The C++ headers say more about each."""
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from numpy.typing import NDArray

from ._basics import BodyId, BodyOrPiece, DestructibleId, JointId, Transform, Vector
from ._meshes import Shape
from ._native import Collection


class BreakCause(IntEnum):
    Impact, Load, Threshold, Field, Damage, Removal = range(6)


class Activity(IntEnum):
    Awake, Asleep, Fixed, Anchored = range(4)


@dataclass(frozen=True)
class BodyState:
    position: Vector
    rotation: Vector
    velocity: Vector
    angular_velocity: Vector
    mass: float
    sleeping: bool


@dataclass(frozen=True)
class PieceState:
    center: Vector
    rotation: Vector
    velocity: Vector
    angular_velocity: Vector
    mass: float
    cluster: int
    fixed: bool
    sleeping: bool
    removed: bool
    anchored: bool


@dataclass(frozen=True)
class BondState:
    tension: float
    compression: float
    shear: float
    load: float
    damage: float
    broken_by: BreakCause | None


@dataclass(frozen=True)
class JointState:
    position: float
    speed: float
    force: Vector
    torque: Vector


@dataclass(frozen=True)
class Hit:
    what: BodyOrPiece
    position: Vector
    normal: Vector
    distance: float


@dataclass(frozen=True)
class BreakEvent:
    destructible: DestructibleId
    bond: int
    position: Vector
    normal: Vector
    area: float
    cause: BreakCause
    size: float
    velocity: Vector
    tag: int


@dataclass(frozen=True)
class RemovalEvent:
    what: BodyOrPiece
    pose: Transform
    size: float
    velocity: Vector
    tag: int


@dataclass(frozen=True)
class DebrisEvent:
    what: BodyOrPiece
    position: Vector
    size: float
    velocity: Vector
    tag: int


@dataclass(frozen=True)
class CutEvent:
    destructible: DestructibleId
    piece: int
    first: int
    count: int
    tag: int


@dataclass(frozen=True)
class ContactEvent:
    a: BodyOrPiece
    b: BodyOrPiece
    position: Vector
    normal: Vector
    impulse: float
    speed: float


@dataclass(frozen=True)
class OverlapEvent:
    sensor: BodyId
    what: BodyOrPiece
    began: bool


@dataclass(frozen=True)
class JointBreakEvent:
    joint: JointId
    position: Vector


@dataclass(frozen=True)
class Events:
    breaks: list[BreakEvent]
    removals: list[RemovalEvent]
    contacts: list[ContactEvent]
    overlaps: list[OverlapEvent]
    joint_breaks: list[JointBreakEvent]
    collisions: list[DebrisEvent]
    trails: list[DebrisEvent]
    sleeps: list[DebrisEvent]
    cuts: list[CutEvent]


@dataclass(frozen=True)
class CacheContents:
    """Its tracks are every destructible's pieces in order, then the bodies."""

    @dataclass(frozen=True)
    class Destructible:
        name: str
        collection: Collection
        first_frame: int

    @dataclass(frozen=True)
    class Body:
        name: str
        shape: Shape
        first_frame: int

    fps: float
    destructibles: list[Destructible]
    bodies: list[Body]
    error: float
    ground: bool


@dataclass(frozen=True)
class CacheFrame:
    transforms: NDArray[Any]  # A row for each track: its position, then its rotation.
    scales: NDArray[Any]
    clusters: NDArray[Any]
    activities: list[Activity]


@dataclass(frozen=True)
class CacheBonds:
    broken: NDArray[Any]
    damage: NDArray[Any]
    load: NDArray[Any]


@dataclass(frozen=True)
class CacheEvent:
    class Kind(IntEnum):
        Break, Collision, Sleep, Removal, Cut, JointBreak = range(6)

    kind: Kind
    frame: int
    track: int
    bond: int
    position: Vector
    velocity: Vector
    size: float
    tag: int
    normal: Vector
    area: float
    cause: BreakCause


@dataclass(frozen=True)
class BakeSummary:
    steps: int
    state_hash: int
    bodies: int
    pieces: int
    bonds: int
    broken_bonds: int
    mean_step_ms: float
    max_step_ms: float
    repairs: list[str]
