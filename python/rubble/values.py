"""Numbers and vectors that vary over space and time. They add and multiply. See docs/fields.md."""
from enum import IntEnum

from ._native import cull, curve, falloff, mask, max, min, noise, radial, vector_noise, vortex

__all__ = ["Fade", "cull", "curve", "falloff", "mask", "max", "min", "noise", "radial",
           "vector_noise", "vortex"]


class Fade(IntEnum):
    Linear, Squared, Smooth = range(3)
