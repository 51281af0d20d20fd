"""The quality of any solver's final state: judge.py SCENE.json REPORT.json

docs/performance.md defines the numbers.
"""
import json
import sys
from itertools import product
from pathlib import Path
from typing import Any, Callable

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

TOUCHING = 1e-5  # m; a shallower overlap is not counted.

Array = Any  # Of NumPy's.
Json = dict[str, Any]


def directions(vectors: Array) -> Array:
    lengths = np.linalg.norm(vectors, axis=1)
    return vectors[lengths > 1e-9] / lengths[lengths > 1e-9, None]


class Solid:
    """A shape in the world: a point with a radius, or corners with face normals and edges."""

    def __init__(self, shape: Json, state: Json) -> None:
        self.radius = shape["radius"] if shape["type"] == "sphere" else 0
        self.points = np.array([state.get("position", [0, 0, 0])], float)
        if not self.radius:
            corners = shape["points"] if shape["type"] == "convex" else np.multiply(
                list(product((-0.5, 0.5), repeat=3)), shape["size"])
            rotation = Rotation.from_quat(state.get("rotation", [0, 0, 0, 1]))
            self.points = self.points + rotation.apply(corners)
            hull = ConvexHull(self.points)
            self.volume, self.normals = hull.volume, hull.equations[:, :3]
            # The hull is of triangles, so some of its edges lie flat within a face.
            bent = (self.normals[:, None] * self.normals[hull.neighbors]).sum(2) < 1 - 1e-9
            face, opposite = np.nonzero(bent & (hull.neighbors > np.arange(len(bent))[:, None]))
            self.edge_starts = self.points[hull.simplices[face, (opposite + 1) % 3]]
            self.edges = self.points[hull.simplices[face, (opposite + 2) % 3]] - self.edge_starts
        self.center = self.points.mean(0)
        self.low, self.high = self.points.min(0) - self.radius, self.points.max(0) + self.radius


def least_overlap(a: Solid, b: Solid, axes: Array) -> float:
    of_a, of_b = a.points @ axes.T, b.points @ axes.T
    overlaps = np.minimum(of_a.max(0) - of_b.min(0), of_b.max(0) - of_a.min(0))
    return overlaps.min() + a.radius + b.radius


def depth(a: Solid, b: Solid) -> float:
    """By separating axes, and exact if it is over TOUCHING."""
    if a.radius and b.radius:
        return a.radius + b.radius - np.linalg.norm(a.center - b.center)
    if a.radius or b.radius:
        ball, hull = (a, b) if a.radius else (b, a)
        to_ball = ball.center - hull.edge_starts
        along = np.clip((to_ball * hull.edges).sum(1) / (hull.edges**2).sum(1), 0, 1)
        from_edges = directions(to_ball - along[:, None] * hull.edges)
        return least_overlap(a, b, np.vstack([hull.normals, from_edges]))
    by_faces = least_overlap(a, b, np.vstack([a.normals, b.normals]))
    if by_faces <= TOUCHING:
        return by_faces
    across_edges = directions(np.cross(a.edges[:, None], b.edges).reshape(-1, 3))
    return min(by_faces, least_overlap(a, b, across_edges))


def overlaps_mm(solids: list[Solid], dynamic: Array) -> Array:
    low, high = np.array([s.low for s in solids]), np.array([s.high for s in solids])
    depths = []
    for i, solid in enumerate(solids):
        near = np.flatnonzero(((low[:i] < high[i]) & (high[:i] > low[i])).all(1))
        depths += [depth(solid, solids[j]) for j in near if dynamic[i] or dynamic[j]]
    return 1000 * np.array([d for d in depths if d > TOUCHING])


def left_footprint(walls: list[Solid], start: Array, end: Array) -> Array:
    corners = np.vstack([wall.points for wall in walls])[:, ::2]

    def within(points: Array) -> Array:
        return ((points[:, ::2] >= corners.min(0)) & (points[:, ::2] <= corners.max(0))).all(1)
    return within(start) & ~within(end)


def column(rows: list[Json], key: str, width: int = 3) -> Array:
    return np.array([row.get(key, [0] * width) for row in rows], float)


def statistic(values: Array, reduce: Callable[[Array], Any]) -> float:
    return float(f"{reduce(values):.4g}") if len(values) else 0


def mean_height(debris: list[Solid]) -> float:
    heights, volumes = [s.center[1] for s in debris], [s.volume for s in debris]
    return round(float(np.average(heights, weights=volumes)), 4) if debris else 0


def judge(scene: Json, report: Json) -> Json:
    bodies, states, ground = scene["bodies"], report["bodies"], scene.get("ground", True)
    if len(bodies) != len(states):
        raise ValueError("the report is not of this scene")
    start, end = column(bodies, "position"), column(states, "position")
    velocity = column(states, "velocity")
    dynamic = np.array([body.get("motion", "dynamic") == "dynamic" for body in bodies])
    finite = np.isfinite(np.hstack([end, velocity, column(states, "rotation", 4)])).all(1)
    solids = {i: Solid(bodies[i]["shape"], states[i]) for i in np.flatnonzero(finite)}

    escaped = ~finite
    if ground:
        escaped[[i for i, solid in solids.items() if solid.high[1] < 0]] = True
    if not dynamic.all():
        escaped |= left_footprint([solids[i] for i in np.flatnonzero(~dynamic)], start, end)
    escaped &= dynamic

    overlaps = overlaps_mm([solids[i] for i in np.flatnonzero(~escaped)], dynamic[~escaped])
    loose = np.flatnonzero(dynamic & ~escaped)
    over_ground = [solids[i] for i in loose] if ground else []
    debris = [i for i in loose if not solids[i].radius]  # A sphere rolls for ever.
    speeds = np.linalg.norm(velocity[debris], axis=1)
    sleeping = np.array([state.get("sleeping", False) for state in states])
    drifts_mm = 1000 * np.linalg.norm(end - start, axis=1)[dynamic & finite]
    return {
        "mean_height": mean_height([solids[i] for i in debris]),
        "overlapping_pairs": len(overlaps),
        "penetration_mm": {"max": statistic(overlaps, np.max),
                           "p99": statistic(overlaps, lambda mm: np.percentile(mm, 99)),
                           "mean": statistic(overlaps, np.mean)},
        "ground_penetration_mm": statistic([max(0, -1000 * s.low[1]) for s in over_ground], np.max),
        "escaped": int(escaped.sum()),
        "sunk": sum(int(solid.center[1] < 0) for solid in over_ground),
        "rms_speed": statistic(speeds, lambda speed: np.sqrt(np.mean(speed**2))),
        "median_speed": statistic(speeds, np.median),
        "asleep": statistic(sleeping[dynamic], np.mean),
        "max_drift_mm": statistic(drifts_mm, np.max),
    }


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(json.dumps(judge(*(json.loads(Path(name).read_text()) for name in sys.argv[1:]))))
