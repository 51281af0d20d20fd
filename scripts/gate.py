"""Writes the demo's model, a stone gate with three arches: gate.py GATE.obj

The front is tiled with convex stones. Each swells out of the wall, front and back, to a bevelled
face, and the edges that no two stones share are joined through the wall. So the surface is closed
and cannot cross itself. Points in the front's plane are complex numbers, x + yj, in metres.
"""
import cmath
import math
import random
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Iterator

HALF_DEPTH = 0.3
BEVEL = 0.025
COURSE = 0.3  # The height of a row of stones.
COLOURS = {
    "sandstone_0": (0.62, 0.42, 0.22),
    "sandstone_1": (0.55, 0.35, 0.18),
    "sandstone_2": (0.68, 0.49, 0.28),
    "limestone": (0.82, 0.76, 0.62),
}

Point = tuple[float, float, float]


@dataclass
class Stone:
    corners: list[complex]  # Anticlockwise.
    relief: float = 0.03
    trim: bool = False


def course(joints: list[float], low: float, high: float, relief: float = 0.03) -> list[Stone]:
    return [Stone([complex(a, low), complex(b, low), complex(b, high), complex(a, high)], relief,
                  trim=relief > 0.03) for a, b in zip(joints, joints[1:])]


def spaced(left: float, right: float, count: int, row: int = 0) -> list[float]:
    """Joints for `count` stones; odd rows are shifted by half a stone."""
    shift = row % 2 / 2
    inner = [left + (right - left) * (i - shift) / count for i in range(1, count + row % 2)]
    return [left, *inner, right]


def masonry(left: float, right: float, count: int, rows: range) -> Iterator[Stone]:
    for row in rows:
        yield from course(spaced(left, right, count, row), row * COURSE, (row + 1) * COURSE)


def pier(left: float, right: float, rows: int) -> Iterator[Stone]:
    yield from course([left, right], 0, COURSE, relief=0.1)
    yield from masonry(left, right, 1, range(1, rows - 1))
    yield from course([left, right], (rows - 1) * COURSE, rows * COURSE, relief=0.1)


def arch(centre: complex, radius: float, frame: complex, count: int) -> Iterator[Stone]:
    """A ring of wedges, and rays from it out to the rectangle whose upper right is `frame`."""
    def to_frame(ray: complex) -> complex:
        return ray / max(abs(ray.real) / frame.real, ray.imag / frame.imag)

    rays = [cmath.rect(1, math.pi * i / count) for i in range(count + 1)]
    outer = radius + 0.28
    for i, (a, b) in enumerate(zip(rays, rays[1:])):
        corners = [c for c in (frame, -frame.conjugate()) if cross(a, c) > 0 > cross(b, c)]
        ring = [a * radius, a * outer, b * outer, b * radius]
        ray = [a * outer, to_frame(a), *corners, to_frame(b), b * outer]
        if i == count // 2:
            yield Stone([centre + p for p in (ring[0], *ray[1:-1], ring[3])], 0.13, trim=True)
        else:
            yield Stone([centre + p for p in ring], 0.07, trim=True)
            yield Stone([centre + p for p in ray])


def pediment(half_width: float, low: float, rise: float) -> Iterator[Stone]:
    """A triangle under two sloping cornices."""
    left, right, top = complex(-half_width, low), complex(half_width, low), complex(0, low + rise)
    yield Stone([left, right, top], 0.01)
    for start, end in ((left, top), (top, right)):
        joints = [start + (end - start) * i / 3 for i in range(4)]
        for a, b in zip(joints, joints[1:]):
            yield Stone([a, b, b + 0.2j, a + 0.2j], 0.14, trim=True)


def mirrored(stone: Stone) -> Stone:
    return Stone([-p.conjugate() for p in reversed(stone.corners)], stone.relief, stone.trim)


def gate() -> list[Stone]:
    wing = [
        *pier(0.9, 1.3, 7),
        *pier(1.3, 1.7, 4),
        *pier(2.7, 3.1, 4),
        *arch(2.2 + 4j * COURSE, 0.5, 0.9 + 4j * COURSE, 9),
        *masonry(1.3, 3.1, 3, range(8, 9)),
        *course(spaced(1.3, 3.25, 3), 9 * COURSE, 9 * COURSE + 0.2, relief=0.14),
    ]
    return [
        *wing,
        *map(mirrored, wing),
        *arch(7j * COURSE, 0.9, 1.3 + 5j * COURSE, 13),
        *masonry(-1.3, 1.3, 4, range(12, 13)),
        *course(spaced(-1.55, 1.55, 5), 13 * COURSE, 13 * COURSE + 0.2, relief=0.14),
        *pediment(1.55, 13 * COURSE + 0.2, 0.6),
    ]


def cross(a: complex, b: complex) -> float:
    return (a.conjugate() * b).imag


def snapped(p: complex) -> complex:
    return complex(round(p.real, 6), round(p.imag, 6))


def inset(before: complex, corner: complex, after: complex) -> complex:
    a, b = (corner - before) / abs(corner - before), (after - corner) / abs(after - corner)
    return corner + BEVEL * 1j * (a + b) / (1 + (a.conjugate() * b).real)


def split(a: complex, b: complex, points: set[complex]) -> list[tuple[complex, complex]]:
    """The edge from a to b, in parts that end wherever another stone's corner lies on it."""
    along = {p: (p - a) / (b - a) for p in points}
    on_edge = [p for p, t in along.items() if abs(t.imag) < 1e-5 and -1e-9 < t.real < 1 + 1e-9]
    on_edge.sort(key=lambda p: along[p].real)
    return list(zip(on_edge, on_edge[1:]))


def surface(stones: list[Stone]) -> Iterator[tuple[str, list[Point]]]:
    """Yields each face's material and corners."""
    def at(p: complex, z: float) -> Point:
        return round(p.real, 6) + 0.0, round(p.imag, 6) + 0.0, round(z, 6)

    outlines = [[snapped(p) for p in stone.corners] for stone in stones]
    points = {p for outline in outlines for p in outline}
    sides = [[split(a, b, points) for a, b in zip(o, o[1:] + o[:1])] for o in outlines]
    edges = {edge for stone_sides in sides for side in stone_sides for edge in side}
    chance = random.Random(1)

    for stone, outline, stone_sides in zip(stones, outlines, sides):
        material = "limestone" if stone.trim else f"sandstone_{int(chance.random() * 3)}"
        around = zip(outline[-1:] + outline, outline, outline[1:] + outline[:1])
        face = [at(inset(*corners), HALF_DEPTH + stone.relief) for corners in around]
        front = [face]
        for side, first, second in zip(stone_sides, face, face[1:] + face[:1]):
            front.append([at(side[-1][1], HALF_DEPTH), second, first])
            for a, b in side:
                front.append([at(a, HALF_DEPTH), at(b, HALF_DEPTH), first])
                if (b, a) not in edges:
                    yield material, [at(b, HALF_DEPTH), at(a, HALF_DEPTH),
                                     at(a, -HALF_DEPTH), at(b, -HALF_DEPTH)]
        for polygon in front:
            yield material, polygon
            yield material, [(x, y, -z) for x, y, z in reversed(polygon)]


def write(path: Path) -> None:
    library = path.with_suffix(".mtl")
    library.write_text("".join(f"newmtl {name}\nKd {r} {g} {b}\n"
                               for name, (r, g, b) in COLOURS.items()))
    numbers: dict[Point, int] = {}
    faces = {name: [f"usemtl {name}"] for name in COLOURS}
    for material, polygon in surface(gate()):
        first, *rest = [numbers.setdefault(point, len(numbers) + 1) for point in polygon]
        faces[material] += [f"f {first} {a} {b}" for a, b in zip(rest, rest[1:])]
    lines = [f"mtllib {library.name}", "o gate", *(f"v {x} {y} {z}" for x, y, z in numbers)]
    path.write_text("\n".join(sum(faces.values(), lines)) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write(Path(sys.argv[1]))
