"""Exports are read here from the specifications, and compared with the simulation's reports."""
import itertools
import json
import os
import sys
import unittest

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation, Slerp

from harness import JUDGES, box_obj
from playback import FPS, LATE_TIMES, TIMES, PlaybackTest, distance

sys.path.append(str(JUDGES))
from check_pieces import Glb, linear_part, measure  # noqa: E402

BODY, SHAPE = "OMI_physics_body", "OMI_physics_shape"
KINDS = {"nodes.glb": [], "skinned.glb": ["--skinned"]}

# A bonded slab, far from its own origin, that flies straight and turns by about 100 degrees a frame
# about its own axis, z.
SLAB = np.array(list(itertools.product((2, 3), (1, 1.6), (0, 0.1))))
WHIRL = {
    "fps": 10, "duration": 0.8, "gravity": [0, 0, 0], "ground": False,
    "destructibles": [{"name": "slab", "shape": {"type": "convex", "points": SLAB.tolist()},
                       "fracture": {"pieces": 8, "interior_texture": "grain.ppm"},
                       "level_strengths": ["unbreakable"], "angular_velocity": [0, 0, 17]}]}


def sample(glb, sampler, path, time):
    times, values = glb.array(sampler["input"]).ravel(), glb.array(sampler["output"]).astype(float)
    time = min(time, float(times[-1]))
    if sampler["interpolation"] == "STEP":
        return values[np.searchsorted(times.astype(float), time, "right") - 1]
    if path == "rotation":
        return Slerp(times.astype(float), Rotation.from_quat(values))(time).as_quat()
    return [np.interp(time, times, column) for column in values.T]


def play(path, time=0):
    """Each piece's and body's triangles' corners by name, as glTF's rules place them."""
    glb = Glb(path)
    nodes = glb.doc["nodes"]
    for clip in glb.doc.get("animations", []):
        for channel in clip["channels"]:
            node, path = channel["target"]["node"], channel["target"]["path"]
            nodes[node][path] = sample(glb, clip["samplers"][channel["sampler"]], path, time)
    found = {}

    def place(node, points):
        moved = points @ linear_part(node).T + node.get("translation", 0)
        found.setdefault(node["name"], []).extend(moved)

    for node in filter(lambda node: "mesh" in node, nodes):
        for primitive in glb.doc["meshes"][node["mesh"]]["primitives"]:
            points = glb.triangles(primitive).reshape(-1, 3)
            if "skin" not in node:
                place(node, points)
                continue
            skin = glb.doc["skins"][node["skin"]]
            corners = glb.array(primitive["indices"]).ravel()
            joints = glb.array(primitive["attributes"]["JOINTS_0"])[corners, 0]
            for joint in np.unique(joints):
                unbind = glb.array(skin["inverseBindMatrices"])[joint].reshape(4, 4)
                place(nodes[skin["joints"][joint]],
                      points[joints == joint] @ unbind[:3, :3] + unbind[3, :3])
    return {name: np.array(points) for name, points in found.items()}


def shown(corners):
    """None of them if they have shrunk to a point, but for a reader's rounding."""
    return corners if len(corners) and np.ptp(corners, axis=0).max() > 1e-5 else []


class ExportTest(PlaybackTest):
    def setUp(self):
        super().setUp()
        self.write("grain.ppm", "P6 1 1 255\nabc")

    def fracture(self, *options):
        """A hollow box, so that some pieces need several hulls."""
        cavity = [f"v {0.2 + 1.6 * i} {0.2 + 0.6 * j} {0.2 + 2.6 * k}"
                  for i, j, k in itertools.product((0, 1), repeat=3)]
        inward = ["f " + " ".join(str(int(v) + 8) for v in line.split()[:0:-1])
                  for line in box_obj().splitlines()[8:]]
        self.write("box.obj", box_obj(2, 1, 3) + "\n".join(cavity + inward) + "\n")
        return self.rubble_json("fracture", "box.obj", "-o", "box.rgc", "--pieces", 30,
                                "--interior-texture", "grain.ppm", *options)

    def read(self, path, fps, frames):
        """What play() gives, for each of the frames."""
        return [play(path, frame / fps) for frame in frames]

    def export_each_kind(self):
        for name, flags in KINDS.items():
            self.rubble("export", "baked.rcache", "-o", name, *flags)
        self.judge("node", JUDGES / "validate_gltf.js", "--strict", *KINDS)

    def check_tracks(self, check, fps, frames):
        self.export_each_kind()
        names = [node["name"] for node in Glb(self.folder / "nodes.glb").doc["nodes"]]
        for kind in KINDS:
            with self.subTest(kind):
                seen = self.read(self.folder / kind, fps, frames)
                check([[shown(parts.get(name, [])) for parts in seen] for name in names])

    def check_simulation(self):
        self.bake_scene()
        self.check_tracks(self.check_playback, FPS, TIMES)
        self.write_late_cache()
        self.check_tracks(self.check_late, 24, LATE_TIMES)

    def check_whirl(self):
        """Between frames too, every vertex is where a steady turn of the whole slab puts it."""
        states = self.bake(WHIRL)["destructibles"][0]["pieces"]
        self.export_each_kind()
        frames = [0, 8, *np.arange(0.1, 8, 0.37)]
        masses = [state["mass"] for state in states]
        start = SLAB.mean(axis=0)
        end = np.average([state["center"] for state in states], axis=0, weights=masses)
        for kind in KINDS:
            first, *rest = (np.concatenate([parts[f"slab_{i}"] for i in range(8)])
                            for parts in self.read(self.folder / kind, WHIRL["fps"], frames))
            # The solver turns it a little less than was asked. The report says how much.
            center = np.array(Glb(self.folder / "nodes.glb").doc["nodes"][0]["translation"])
            before = complex(*(center - start)[:2])
            after = complex(*(states[0]["center"] - end)[:2])
            angle = 17 * 0.8 + np.angle(after / before / np.exp(17j * 0.8))
            for frame, corners in zip(frames[1:], rest):
                turned = Rotation.from_rotvec([0, 0, angle * frame / 8]).apply(first - start)
                expected = turned + start + (end - start) * frame / 8
                # The cache's error at both times, and as much again for the keys between frames.
                self.assertLess(np.linalg.norm(corners - expected, axis=1).max(), 0.003,
                                f"{kind} at frame {frame}")


class Caches(ExportTest):
    def test_nodes_and_joints_play_the_simulation(self):
        self.check_simulation()

    def test_a_spinning_cluster_holds_together_between_frames(self):
        self.check_whirl()
        skinned = Glb(self.folder / "skinned.glb").doc
        (mesh,), (skin,), (_,) = skinned["meshes"], skinned["skins"], skinned["animations"]
        self.assertEqual(len(mesh["primitives"]), 2)  # Its outside and its inside.
        self.assertEqual((skin["joints"], len(skinned["images"])), (list(range(8)), 1))

    def test_a_full_disk_leaves_the_earlier_file(self):
        self.check_full_disk("a.glb")

    def test_a_flag_that_does_not_apply_is_refused(self):
        self.fracture()
        self.bake({"duration": 0.1, "bodies": [{"shape": {"type": "box"}}]})
        for code, words, arguments in (
                (1, "skinned does not apply to a collection", "box.rgc -o a.glb --skinned"),
                (1, "explode does not apply to a cache", "baked.rcache -o a.glb --explode"),
                (1, "bare applies only to .glb", "box.rgc -o a.obj --bare"),
                (1, "format for a cache: .glb", "baked.rcache -o a.obj"),
                (1, "vat does not", "baked.rcache -o a.glb --skinned --vat"),
                (1, "explode is too large", "box.rgc -o a.obj --explode 3.4e38"),
                (2, "expected a number from 0 up", "box.rgc -o a.glb --explode=-1"),
                (2, "expected a number from 0 up", "box.rgc -o a.glb --explode nan")):
            self.refused(code, words, "export", *arguments.split())


class Collections(ExportTest):
    def test_gltf_holds_levels_bonds_and_hulls(self):
        made = self.fracture("--levels", 3)
        self.rubble("export", "box.rgc", "-o", "box.glb")
        self.judge("node", JUDGES / "validate_gltf.js", "--strict", "box.glb")
        count = self.check_pieces("box.glb", made["volume"])["pieces"]
        glb = Glb(self.folder / "box.glb")
        nodes, shapes = glb.doc["nodes"], glb.doc["extensions"][SHAPE]["shapes"]
        self.assertEqual([node["name"] for node in nodes if "mesh" in node],
                         [f"piece_{i}" for i in range(made["pieces"])])
        self.assertLessEqual({BODY, SHAPE}, set(glb.doc["extensionsUsed"]))

        level = glb.doc["scenes"][0]["nodes"]
        for number in (2, 1):
            self.assertEqual({nodes[i]["name"][:7] for i in level}, {f"level_{number}"})
            level = [child for i in level for child in nodes[i]["children"]]
        self.assertEqual(sorted(level), list(range(count)))

        placed, used, mass = play(self.folder / "box.glb"), [], 0
        for node in nodes[:count]:
            mass += node["extensions"][BODY]["motion"]["mass"]
            holders = [nodes[child] for child in node.get("children", [])] or [node]
            outside = np.inf
            for holder in holders:
                used.append(holder["extensions"][BODY]["collider"]["shape"])
                (primitive,) = glb.doc["meshes"][shapes[used[-1]]["convex"]["mesh"]]["primitives"]
                corners = glb.triangles(primitive) + node["translation"]
                hull = ConvexHull(corners.reshape(-1, 3))
                closed, volume, _, _ = measure(corners)
                self.assertTrue(closed)
                self.assertAlmostEqual(volume, hull.volume, places=4)
                heights = placed[node["name"]] @ hull.equations[:, :3].T + hull.equations[:, 3]
                outside = np.minimum(outside, heights.max(axis=1))
            self.assertLess(outside.max(), 0.04)  # The hulls' tolerance.
        self.assertGreater(len(used), count)
        self.assertEqual(used, list(range(len(shapes))))
        self.assertAlmostEqual(mass / made["volume"], 2400, places=1)

        self.assertEqual(len(glb.doc["extras"]["bonds"]), made["bonds"])
        for bond in glb.doc["extras"]["bonds"]:
            first, second = ((placed[f"piece_{i}"] - bond["center"]) @ bond["normal"]
                             for i in bond["pieces"])
            self.assertGreater(bond["area"], 0)
            self.assertLess(max(abs(first.max()), abs(second.min())), 1e-3)

    def test_explode_spreads_the_pieces_from_the_middle(self):
        self.fracture()

        def centers(*flags):
            self.rubble("export", "box.rgc", "-o", "box.glb", "--bare", *flags)
            nodes = Glb(self.folder / "box.glb").doc["nodes"]
            return np.array([node["translation"] for node in nodes]) - (1, 0.5, 1.5)
        np.testing.assert_allclose(centers("--explode", 2), 3 * centers(), atol=1e-4)
        np.testing.assert_allclose(centers("--explode"), 1.5 * centers(), atol=1e-4)


@unittest.skipUnless(os.environ.get("RUBBLE_SLOW"), "scripts/test-all runs Blender")
class Blender(ExportTest):
    def read(self, path, fps, frames):
        self.judge("blender", "-b", "--python-exit-code", 1, "-P", JUDGES / "blender_vertices.py",
                   "--", path, "seen.json", fps, *frames)
        seen = json.loads((self.folder / "seen.json").read_text())
        self.images = seen["images"]
        return [{name: np.array(corners) for name, corners in parts.items()}
                for parts in seen["frames"]]

    def test_it_plays_the_simulation(self):
        self.check_simulation()

    def test_a_spinning_cluster_holds_together_between_frames(self):
        self.check_whirl()
        self.assertEqual(len(self.images), 1)

    def test_it_reads_a_collection_alike_from_gltf_and_obj(self):
        self.fracture("--levels", 2)
        for name in ("a.glb", "a.obj"):
            self.rubble("export", "box.rgc", "-o", name, "--explode")
            (seen,), placed = self.read(self.folder / name, FPS, [0]), play(self.folder / "a.glb")
            self.assertEqual((set(seen), len(self.images)), (set(placed), 1))
            self.assertLess(max(distance(seen[part], placed[part]) for part in placed), 1e-5)
