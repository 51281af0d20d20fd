#!/usr/bin/python3
"""Writes golem.glb and car.obj, beside this file."""
import json
import math
import struct
from pathlib import Path
from typing import Any, Sequence

Vector = Sequence[float]
FOLDER = Path(__file__).parent
SIGNS = (-1, 1)
BOX_FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]

# Each bone's name, parent and place in the model; then its block's centre and size, and the width
# of the block's foot as a share of its top's. The golem faces along z, and its left is x.
BONES: list[tuple[str, str, Vector, Vector, Vector, float]] = [
    ("hips", "", (0, 1.3, 0), (0, 1.35, 0), (0.62, 0.34, 0.42), 0.85),
    ("chest", "hips", (0, 1.52, 0), (0, 1.93, 0), (1.05, 0.8, 0.62), 0.58),
    ("head", "chest", (0, 2.33, 0.08), (0, 2.52, 0.12), (0.34, 0.36, 0.36), 0.85)]
for side, x in (("left", 1), ("right", -1)):
    BONES += [
        (f"{side}_arm", "chest", (0.7 * x, 2.18, 0), (0.7 * x, 1.98, 0), (0.36, 0.72, 0.38), 0.7),
        (f"{side}_forearm", f"{side}_arm", (0.7 * x, 1.6, 0), (0.7 * x, 1.35, 0),
         (0.24, 0.48, 0.26), 1.25),
        (f"{side}_fist", f"{side}_forearm", (0.7 * x, 1.1, 0), (0.7 * x, 0.92, 0),
         (0.38, 0.34, 0.38), 0.9),
        (f"{side}_thigh", "hips", (0.21 * x, 1.22, 0), (0.21 * x, 0.95, 0),
         (0.35, 0.54, 0.38), 0.8),
        (f"{side}_shin", f"{side}_thigh", (0.21 * x, 0.67, 0), (0.21 * x, 0.42, 0),
         (0.26, 0.48, 0.28), 1.15),
        (f"{side}_foot", f"{side}_shin", (0.21 * x, 0.17, 0), (0.21 * x, 0.08, 0.09),
         (0.3, 0.16, 0.48), 1.1)]

# A pose is a time, the hips' height and travel, and bones' turns about x and y in degrees.
Turns = dict[str, tuple[float, float]]
Pose = tuple[float, float, float, Turns]


def stride(time: float, travel: float, front: str, back: str) -> list[Pose]:
    """One foot lands, and then the other swings past it."""
    bent: Turns = {"chest": (10, 0), "left_forearm": (-50, 0), "right_forearm": (-50, 0)}
    return [
        (time, 1.23, travel,
         {**bent, f"{front}_thigh": (-30, 0), f"{front}_shin": (10, 0), f"{front}_foot": (15, 0),
          f"{back}_thigh": (16, 0), f"{back}_shin": (22, 0), f"{back}_foot": (-20, 0),
          f"{front}_arm": (25, 0), f"{back}_arm": (-35, 0)}),
        (time + 0.25, 1.31, travel + 0.5,
         {**bent, f"{back}_thigh": (-35, 0), f"{back}_shin": (70, 0), f"{back}_foot": (-20, 0)})]


def smash() -> list[Pose]:
    """Two strides, a right hook and a left hook."""
    poses = stride(0, 0, "left", "right") + stride(0.5, 1, "right", "left")
    legs = stride(1, 2, "left", "right")[0][3]

    def punch(time: float, travel: float, lean: float, turn: float, out: str, back: str) -> Pose:
        return (time, 1.23, travel,
                {**legs, "chest": (lean, turn), "head": (-lean / 2, -turn / 2),
                 f"{out}_arm": (-105, -turn), f"{out}_forearm": (-5, 0),
                 f"{back}_arm": (45, 0), f"{back}_forearm": (-125, 0)})

    guard: Turns = {"left_arm": (-20, 0), "left_forearm": (-110, 0)}
    wound: Turns = {**legs, **guard, "chest": (-5, -40), "head": (0, 30),
                    "right_arm": (50, 0), "right_forearm": (-125, 0)}
    winding: Turns = {**wound, "chest": (0, -20)}
    return poses + [(1, 1.23, 2, winding), (1.25, 1.23, 2, wound),
                    punch(1.42, 2.12, 18, 35, "right", "left"),
                    punch(1.75, 2.12, 14, 40, "right", "left"),
                    punch(1.95, 2.2, 24, -35, "left", "right"),
                    punch(2.3, 2.2, 20, -38, "left", "right"),
                    (2.8, 1.27, 1.75, {"chest": (-20, 0), "left_thigh": (-28, 0),
                                       "left_shin": (15, 0), "right_thigh": (-22, 0),
                                       "right_shin": (25, 0), "left_arm": (-60, 30),
                                       "right_arm": (-50, -30)})]


def quaternion(about_x: float, about_y: float) -> Vector:
    a, b = math.radians(about_x) / 2, math.radians(about_y) / 2
    return (math.sin(a) * math.cos(b), math.cos(a) * math.sin(b), -math.sin(a) * math.sin(b),
            math.cos(a) * math.cos(b))


class Glb:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, rows: Sequence[Vector], code: str = "f") -> int:
        """Returns the new accessor's index."""
        packed = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        columns = list(zip(*struct.iter_unpack(f"<{len(rows[0])}{code}", packed)))
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
        self.data += packed + bytes(-len(packed) % 4)
        self.accessors.append({
            "bufferView": len(self.views) - 1, "count": len(rows),
            "componentType": {"f": 5126, "H": 5123}[code],
            "type": {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(columns)]})
        if len(columns) < 4:
            self.accessors[-1].update(min=[*map(min, columns)], max=[*map(max, columns)])
        return len(self.accessors) - 1

    def write(self, path: Path, document: dict[str, Any]) -> None:
        text = json.dumps({"asset": {"version": "2.0"}, **document, "accessors": self.accessors,
                           "bufferViews": self.views, "buffers": [{"byteLength": len(self.data)}]},
                          separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = (struct.pack("<I4s", len(text), b"JSON") + text
                  + struct.pack("<I4s", len(self.data), b"BIN") + self.data)
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)


def write_golem() -> None:
    glb = Glb()
    places = {name: place for name, _, place, *_ in BONES}
    nodes: list[dict[str, Any]] = []
    corners: list[Vector] = []
    for name, parent, place, center, size, foot in BONES:
        above = places.get(parent, (0, 0, 0))
        nodes.append({"name": name, "translation": [round(a - b, 4) for a, b in zip(place, above)]})
        if children := [i for i, bone in enumerate(BONES) if bone[1] == name]:
            nodes[-1]["children"] = children
        corners += [(center[0] + i * size[0] / 2 * (foot if j < 0 else 1),
                     center[1] + j * size[1] / 2,
                     center[2] + k * size[2] / 2 * (foot if j < 0 else 1))
                    for i in SIGNS for j in SIGNS for k in SIGNS]
    primitive = {
        "attributes": {"POSITION": glb.add(corners),
                       "JOINTS_0": glb.add([(v // 8, 0, 0, 0) for v in range(len(corners))], "H"),
                       "WEIGHTS_0": glb.add([(1, 0, 0, 0)] * len(corners))},
        "indices": glb.add([(first + face[corner],) for first in range(0, len(corners), 8)
                            for face in BOX_FACES for corner in (0, 1, 2, 0, 2, 3)], "H")}
    binds = glb.add([(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1)
                     for x, y, z in places.values()])

    poses = smash()
    times = glb.add([pose[:1] for pose in poses])
    tracks = [(0, "translation", glb.add([(0, height, travel) for _, height, travel, _ in poses]))]
    tracks += [(node, "rotation",
                glb.add([quaternion(*pose[3].get(name, (0, 0))) for pose in poses]))
               for node, name in enumerate(places)]
    glb.write(FOLDER / "golem.glb", {
        "scene": 0, "scenes": [{"nodes": [0, len(nodes)]}],
        "nodes": nodes + [{"name": "golem", "mesh": 0, "skin": 0}],
        "meshes": [{"primitives": [primitive]}],
        "skins": [{"joints": list(range(len(nodes))), "inverseBindMatrices": binds}],
        "animations": [{"name": "smash",
                        "samplers": [{"input": times, "output": keys} for *_, keys in tracks],
                        "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                                     for i, (node, path, _) in enumerate(tracks)]}]})


def write_car() -> None:
    """Its outline from the side, as z, y, half the width, and the look of the face that follows."""
    outline = [(2.1, -0.3, 0.8, "trim"), (2.15, 0, 0.8, "paint"), (2, 0.2, 0.8, "paint"),
               (0.9, 0.32, 0.8, "window"), (0.3, 0.8, 0.66, "paint"), (-1, 0.8, 0.66, "window"),
               (-1.5, 0.32, 0.8, "paint"), (-2.05, 0.28, 0.8, "paint"), (-2.1, -0.3, 0.8, "trim")]
    count = len(outline)
    faces = [(look, [i, i + count, (i + 1) % count + count, (i + 1) % count])
             for i, (*_, look) in enumerate(outline)]
    for look, flank in (("paint", [0, 1, 2, 3, 6, 7, 8]), ("window", [3, 4, 5, 6])):
        faces += [(look, flank), (look, [i + count for i in reversed(flank)])]
    lines = ["# Written by make_models.py.", "mtllib props.mtl", "o car"]
    lines += [f"v {sign * half} {y} {z}" for sign in SIGNS for z, y, half, _ in outline]
    for look, face in faces:
        lines += [f"usemtl {look}", "f " + " ".join(str(i + 1) for i in face)]
    (FOLDER / "car.obj").write_text("\n".join(lines) + "\n")


write_golem()
write_car()
