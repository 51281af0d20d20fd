"""The race's seeded scenes of convex debris: race_scenes.py NAME SEED > SCENE.json

Results can be compared only while these stay the same, down to the order of the random numbers.
"""
import json
import sys
from itertools import combinations, product
from typing import Any, Iterator, Sequence

import numpy as np
from numpy.random import Generator

Array = Any  # Of NumPy's, or what it makes one from.
Json = dict[str, Any]


def voronoi_cell(sites: Array, site: int, size: Array) -> Array:
    """The corners of a site's cell in the box from 0 to `size`. The nearest sites clip it first."""
    sides = list(product((0, 1), repeat=3))
    points = np.array(sides) * size - sites[site]
    # The three planes of each corner: other sites, or the box's faces, which are negative.
    planes = [tuple(-1 - 2 * axis - s for axis, s in enumerate(side))[::-1] for side in sides]
    offsets = sites - sites[site]
    squared_distances = (offsets**2).sum(1)
    for other in np.argsort(squared_distances)[1:].tolist():
        if squared_distances[other] > 4 * (points**2).sum(1).max():
            break
        height = points @ offsets[other] - squared_distances[other] / 2
        cut, kept = np.flatnonzero(height > 0), np.flatnonzero(height <= 0)
        if not len(cut):
            continue
        # Two corners that share two planes are the ends of an edge.
        cut_end = {edge: corner for corner in cut for edge in combinations(planes[corner], 2)}
        edges = [(corner, edge) for corner in kept for edge in combinations(planes[corner], 2)
                 if edge in cut_end]
        inner, outer = [corner for corner, _ in edges], [cut_end[edge] for _, edge in edges]
        along = (height[inner] / (height[inner] - height[outer]))[:, None]
        points = np.vstack([points[kept], points[inner] + along * (points[outer] - points[inner])])
        planes = [planes[corner] for corner in kept] + [(*edge, other) for _, edge in edges]
    return points + sites[site]


def voronoi(random: Generator, size: Sequence[float], count: int) -> Iterator[tuple[Array, Array]]:
    """The centre, and the corners about it, of cells that fill the box from 0 to `size`."""
    sites = random.random((count, 3)) * np.array(size)
    for site in range(count):
        points = voronoi_cell(sites, site, np.array(size, float))
        yield points.mean(0), points - points.mean(0)


def rounded(values: Array) -> Array:
    return np.round(values, 7).tolist()


def convex(points: Array, position: Array, **keys: object) -> Json:
    return {"shape": {"type": "convex", "points": rounded(points)},
            "position": rounded(position), **keys}


def box(size: Array, position: Array, **keys: object) -> Json:
    return {"shape": {"type": "box", "size": rounded(size)}, "position": rounded(position), **keys}


def block(random: Generator, size: Sequence[float], count: int) -> list[Json]:
    """The touching cells of a block that stands on the ground at the origin."""
    return [convex(points, center - [size[0] / 2, 0, size[2] / 2])
            for center, points in voronoi(random, size, count)]


def bin_walls(width: float, height: float) -> list[Json]:
    out, long, y = width / 2 + 0.5, width + 2, height / 2
    return [*(box([1, height, long], [side * out, y, 0], motion="static") for side in (-1, 1)),
            *(box([long, height, 1], [0, y, side * out], motion="static") for side in (-1, 1))]


def scatter(random: Generator, count: int, smallest: float, largest: float, width: float,
            floor: float) -> list[Json]:
    """Shards, turned at random, on a grid above `floor`. A size is a bounding sphere's diameter."""
    row, bodies = int(width / largest + 1e-9), []
    for i, (_, points) in enumerate(voronoi(random, [1, 1, 1], count)):
        size = smallest * (largest / smallest) ** random.random()
        slot = (np.array([i % row, i // row**2, i // row % row]) + 0.5) * largest
        turn = random.normal(size=4)
        bodies.append(convex(points * size / 2 / np.linalg.norm(points, axis=1).max(),
                             slot + [-width / 2, floor, -width / 2],
                             rotation=rounded(turn / np.linalg.norm(turn))))
    return bodies


def scene(duration: float, bodies: list[Json], sleep: bool = False) -> Json:
    return {"duration": duration, "fps": 60, "gravity": [0, -9.81, 0], "ground": True,
            "solver": {"sleep": sleep},
            "material": {"density": 2400, "friction": 0.6, "restitution": 0},
            "bodies": [{"name": f"b{i}", **body} for i, body in enumerate(bodies)]}


def pile(random: Generator) -> Json:
    return scene(5, scatter(random, 2000, 0.3, 0.4, 4, 0.1) + bin_walls(4, 10))


def pile10k(random: Generator) -> Json:
    return scene(4, scatter(random, 10000, 0.3, 0.4, 8, 0.1) + bin_walls(8, 12))


def wall(random: Generator) -> Json:
    ball = {"shape": {"type": "sphere", "radius": 0.6}, "position": [0, 2, -3],
            "velocity": [0, 0, 15], "material": {"density": 7800}}
    return scene(5, [*block(random, [8, 4, 0.4], 1500), ball])


def tower(random: Generator) -> Json:
    """It starts out tipping about one edge of its base, so that it falls in every solver."""
    spin, bodies = np.array([0, 0, -0.5]), block(random, [2, 12, 2], 3000)
    for body in bodies:
        body.update(velocity=rounded(np.cross(spin, np.subtract(body["position"], [1, 0, 0]))),
                    angular_velocity=rounded(spin))
    return scene(10, bodies, sleep=True)


def pyramid(random: Generator) -> Json:
    return scene(5, [box([0.5] * 3, [(x - (side - 1) / 2) * 0.55, (15 - side) * 0.5 + 0.25,
                                     (z - (side - 1) / 2) * 0.55])
                     for side in range(15, 0, -1) for x in range(side) for z in range(side)])


def mixed(random: Generator) -> Json:
    """Chips from 2 cm, then two slabs of 2 m and 2.4 t each, then rocks."""
    chips = scatter(random, 900, 0.02, 0.08, 2.4, 0.01) + scatter(random, 500, 0.08, 0.2, 2.4, 0.2)
    slabs = [box([2, 0.25, 2], [0.05 * i, 1.5 + 0.4 * i, 0]) for i in range(2)]
    return scene(5, chips + slabs + scatter(random, 64, 0.2, 0.6, 2.4, 2.2) + bin_walls(2.4, 6))


SCENES = {make.__name__: make for make in (pile, wall, tower, pyramid, mixed, pile10k)}


def scene_text(name: str, seed: int) -> str:
    return json.dumps(SCENES[name](np.random.default_rng(seed))) + "\n"


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SCENES or not sys.argv[2].isdigit():
        sys.exit(f"usage: race_scenes.py {'|'.join(SCENES)} SEED > SCENE.json")
    sys.stdout.write(scene_text(sys.argv[1], int(sys.argv[2])))
