"""Vectors, handles and errors. Metres, kilograms, seconds and radians; right-handed, Y up."""
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

from numpy.typing import NDArray

# You may give any sequence or array. You get a tuple for a vector, and an array for a list.
Vector = Sequence[float] | NDArray[Any]
Rows = Sequence[Any] | NDArray[Any]
Path = str | PathLike[str]
# Told the stage, and how far it has come from 0 to 1. It may raise to stop the job.
Progress = Callable[[str, float], object]

ALL_LAYERS = 0xFFFFFFFF


class Error(Exception):
    """Bad input, or a file that cannot be read or written."""


class InputWarning(UserWarning):
    """Something was repaired, left out or assumed."""


@dataclass(frozen=True)
class Transform:
    position: Vector = (0, 0, 0)
    rotation: Vector = (0, 0, 0, 1)  # x, y, z, w


@dataclass(frozen=True)
class Bounds:
    low: Vector
    high: Vector


@dataclass(frozen=True)
class _Id:
    index: int = 0
    generation: int = 0


class BodyId(_Id):
    pass


class DestructibleId(_Id):
    pass


class FieldId(_Id):
    pass


class JointId(_Id):
    pass


BodyOrPiece = BodyId | tuple[DestructibleId, int] | None
