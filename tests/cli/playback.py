"""A scene with all that an export must carry, and a check of its playback against the solver."""
import base64
import functools
import resource
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from harness import PROGRAM, ProgramTest, box_obj

BUILD = Path(PROGRAM).parent
FPS, LAST = 60, 40
TIMES = [0, 20, 20.25, LAST]  # In frames.
LATE_TIMES = [0, 2.75, 3, 5, 5.75, 6, 7.5, 9]
ERROR = 0.0011  # m: the cache's, and the rounding of floats at 400 m.
DENSITY, SHRINK_TIME = 2400, 0.3
NAMES = ['a "b"\\\n</c>@@@ é', "1", "Materials"]

# A cube of 1 m, far from its own origin.
CUBE = [[2 + i, 1 + j, -3 + k] for i in (0, 1) for j in (0, 1) for k in (0, 1)]
TRIANGLES = [[a, side[k], side[k + 1]] for a, *side in
             [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
             for k in (0, 1)]
MESH: dict[str, Any] = {"type": "mesh", "vertices": CUBE, "triangles": TRIANGLES}
SPINNER: dict[str, Any] = {"position": [400, 30, -200], "rotation": [0.5, 0.1, -0.5, 0.7],
                           "angular_velocity": [20, 35, -10]}
SCENE = {
    "fps": FPS, "gravity": [0, 0, 0], "ground": False, "events": {"per_step": 1000},
    "destructibles": [
        {"name": NAMES[0], "shape": MESH, "fracture": {"pieces": 6}, **SPINNER,
         "level_strengths": ["unbreakable"]},
        {"name": "wall", "shape": {"type": "box", "size": [1, 1, 0.1]}, "fracture": {"pieces": 12},
         "cutting": {"pieces": 4, "max_pieces": 20},
         "debris": {"after_break": 0.1, "shrink_time": SHRINK_TIME}}],
    "bodies": [
        {"name": NAMES[1], "shape": MESH, "motion": "kinematic", **SPINNER,
         "position": [0, 20, 0], "velocity": [3, 0, 0]},
        {"name": "ball", "shape": {"type": "sphere", "radius": 0.1}, "material": {"density": 7800},
         "position": [0.1, 0, -2], "velocity": [0, 0, 30]},
        {"name": NAMES[2], "shape": {"type": "plane"}, "position": [0, -50, 0]},
        {"name": "still", "shape": MESH, "motion": "static", "position": [-20, 0, 0]}],
    "fields": [{"type": "kill", "start": 0.5,
                "region": {"type": "box", "size": [10, 10, 40], "position": [0, 0, 22]}}]}


def png(*pixel):
    chunks = [b"IHDR" + struct.pack(">IIBBBBB", 1, 1, 8, 6, 0, 0, 0),
              b"IDAT" + zlib.compress(bytes([0, *pixel])), b"IEND"]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks)


IMAGES = [png(200, 100, 50, 255), png(128, 128, 255, 255)]


def dressed_cube():
    """As glTF, with every kind of map. Its UVs are x - 2 and (y - 1) / 4."""
    arrays = [np.array(CUBE, "f4"), ((np.array(CUBE)[:, :2] - [2, 1]) / [1, 4]).astype("f4"),
              np.array(TRIANGLES, "u4").ravel()]

    def uri(data):
        return "data:application/octet-stream;base64," + base64.b64encode(data).decode()

    return {
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "indices": 2, "material": 0}]}],
        "buffers": [{"uri": uri(array.tobytes()), "byteLength": array.nbytes} for array in arrays],
        "bufferViews": [{"buffer": i, "byteLength": array.nbytes}
                        for i, array in enumerate(arrays)],
        "accessors": [{"bufferView": i, "type": kind, "count": len(arrays[i]),
                       "componentType": 5125 if kind == "SCALAR" else 5126}
                      for i, kind in enumerate(["VEC3", "VEC2", "SCALAR"])],
        "images": [{"name": "../../a@b.png", "uri": uri(image)} for image in IMAGES],
        "samplers": [{"wrapS": 33071, "wrapT": 33648}],
        "textures": [{"source": 0, "sampler": 0}, {"source": 1}],
        "materials": [{
            "name": NAMES[0], "alphaMode": "MASK", "alphaCutoff": 0.25,
            "pbrMetallicRoughness": {
                "baseColorFactor": [0.5, 0.25, 1, 1], "baseColorTexture": {"index": 0},
                "metallicFactor": 0.25, "roughnessFactor": 0.75,
                "metallicRoughnessTexture": {"index": 1}},
            "normalTexture": {"index": 1}, "occlusionTexture": {"index": 1},
            "emissiveFactor": [0, 1, 0], "emissiveTexture": {"index": 0}}]}


def volume_and_center(corners):
    a, b, c = (corners - corners[0]).reshape(-1, 3, 3).transpose(1, 0, 2)
    volumes = np.einsum("ij,ij->i", a, np.cross(b, c)) / 6
    return volumes.sum(), corners[0] + volumes @ (a + b + c) / 4 / volumes.sum()


def distance(points, others):
    """From the point of either set that is furthest from the other."""
    table = np.linalg.norm(points[:, None] - others[None], axis=2)
    return max(table.min(axis=0).max(), table.min(axis=1).max())


class PlaybackTest(ProgramTest):
    def bake_scene(self):
        """Leaves baked.rcache. The solver's own reports, of shorter bakes, are the truth."""
        self.reports = {frame: self.bake({**SCENE, "duration": frame / FPS})
                        for frame in (20, 21, LAST)}

    def write_late_cache(self):
        """Leaves baked.rcache, with cubes that join in frames 0, 3 and 6."""
        self.write("box.obj", box_obj())
        self.rubble("fracture", "box.obj", "-o", "box.rgc", "--pieces", 2)
        self.judge(BUILD / "tests/cli/write_late_cache", "box.rgc", "baked.rcache")

    def check_late(self, tracks):
        """As for check_playback(), at LATE_TIMES."""
        for time, (*pieces, early, late) in zip(LATE_TIMES, zip(*tracks), strict=True):
            for parts, joins, low in (([early], 0, -0.5), ([late], 3, -0.5), (pieces, 6, 0)):
                self.assertEqual({len(part) > 0 for part in parts}, {time >= joins}, time)
                if time >= joins:
                    points = np.concatenate(parts) - [time, joins, 0]
                    np.testing.assert_allclose([points.min(axis=0), points.max(axis=0) - 1], low,
                                               atol=ERROR)

    def check_full_disk(self, output, *flags):
        """Room runs out in each of the export's files in turn."""
        self.write("cube.gltf", dressed_cube())
        self.bake({"duration": 2, "destructibles": [
            {"mesh": "cube.gltf", "fracture": {"pieces": 4}, "position": [0, 5, 0]}]})
        folder = self.folder / "out"
        folder.mkdir()
        command = ("export", "baked.rcache", "-o", folder / output, *flags)
        self.rubble(*command)
        sizes = {path.stat().st_size for path in folder.iterdir()}
        text = '{"tracks": [], "events": []}'  # Events would refuse to replace anything else.
        earlier = {self.write(path, text): text for path in folder.iterdir()}
        for size in sizes:
            process = self.start(*command, preexec_fn=functools.partial(
                resource.setrlimit, resource.RLIMIT_FSIZE, (size - 1, size - 1)))
            self.assertRegex(self.finish(process, 1)[1], f"{output}: cannot write.*File too large")
            self.assertEqual({path: path.read_text() for path in folder.iterdir()}, earlier)

    def check_playback(self, tracks):
        """For each track and each of TIMES: its triangles' corners, or none while it is absent."""
        tracks = [[np.array(corners) for corners in track] for track in tracks]
        counts = [len(each["pieces"]) for each in self.reports[LAST]["destructibles"]]
        self.assertEqual(len(tracks), sum(counts) + len(SCENE["bodies"]))
        self.check_spinner(tracks[:counts[0]])
        self.check_wall(tracks[counts[0]:sum(counts)])
        self.check_bodies(*tracks[sum(counts):])

    def check_spinner(self, pieces):
        first = np.concatenate([piece[0] for piece in pieces])
        own = Rotation.from_quat(SPINNER["rotation"]).inv().apply(first - SPINNER["position"])
        np.testing.assert_allclose([own.min(axis=0), own.max(axis=0)], [CUBE[0], CUBE[-1]],
                                   atol=ERROR)
        start = np.array([volume_and_center(piece[0])[1] for piece in pieces])
        for index in (1, 3):
            # It stays whole, so its pieces' centres say how it has turned.
            states = self.reports[TIMES[index]]["destructibles"][0]["pieces"]
            now = np.array([state["center"] for state in states])
            turn = Rotation.align_vectors(now - now.mean(axis=0), start - start.mean(axis=0))[0]
            self.assertGreater(turn.magnitude(), 1)
            expected = turn.apply(first - start.mean(axis=0)) + now.mean(axis=0)
            found = np.concatenate([piece[index] for piece in pieces])
            self.assertLess(np.linalg.norm(found - expected, axis=1).max(), ERROR)

    def check_wall(self, pieces):
        self.assertGreater(len(pieces), 12)
        self.assertEqual([len(piece[0]) > 0 for piece in pieces],
                         [i < 12 for i in range(len(pieces))])
        self.assertAlmostEqual(sum(volume_and_center(piece[0])[0] for piece in pieces[:12]), 0.1, 4)
        ends = {event["piece"]: event["time"] for event in self.reports[LAST]["events"]
                if event["type"] == "removal" and event["name"] == "wall"}
        scales = []
        for index in (1, 3):
            states = self.reports[TIMES[index]]["destructibles"][1]["pieces"]
            states = states + [{"removed": True}] * len(pieces)
            for i, (piece, state) in enumerate(zip(pieces, states)):
                self.assertEqual(len(piece[index]) == 0, state["removed"])
                if not state["removed"]:
                    volume, center = volume_and_center(piece[index])
                    self.assertLess(np.linalg.norm(center - state["center"]), ERROR)
                    scales.append(np.cbrt(volume * DENSITY / state["mass"]))
                    time_left = ends.get(i, np.inf) - TIMES[index] / FPS
                    self.assertAlmostEqual(scales[-1], min(1, time_left / SHRINK_TIME), 3)
        self.assertLess(min(scales), 0.9)

    def check_bodies(self, spinner, ball, plane, still):
        states = [SCENE["bodies"][0]] + [report["bodies"][0] for report in self.reports.values()]
        frames = [0, *self.reports]
        turns = Slerp(frames, Rotation.from_quat([state["rotation"] for state in states]))(TIMES)
        for time, turn, corners in zip(TIMES, turns, spinner):
            position = [np.interp(time, frames, [state["position"][axis] for state in states])
                        for axis in range(3)]
            self.assertLess(distance(corners, turn.apply(CUBE) + position), ERROR, time)
        np.testing.assert_allclose(volume_and_center(ball[1])[1],
                                   self.reports[20]["bodies"][1]["position"], atol=ERROR)
        self.assertTrue(self.reports[LAST]["bodies"][1]["removed"])
        self.assertEqual([len(corners) for corners in (ball[3], *plane)], [0] * 5)
        for corners in still:
            self.assertLess(distance(corners, np.add(CUBE, [-20, 0, 0])), ERROR)
