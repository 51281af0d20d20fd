"""Exports are read here from the specifications, and compared with the simulation's reports."""
import itertools
import json
import os
import sys
import unittest

import numpy as np
from scipy.spatial import ConvexHull, KDTree
from scipy.spatial.transform import Rotation

from harness import JUDGES, ProgramTest, box_obj

sys.path.append(str(JUDGES))
from check_pieces import Glb, linear_part, measure  # noqa: E402

FPS, FRAMES = 60, (0, 20, 40)
CACHE_ERROR = 0.0011  # m, with room for the readers' rounding.
BODY, SHAPE = "OMI_physics_body", "OMI_physics_shape"

# Bars far from their own origins, which turn by about 100 degrees in each frame.
BAR = np.array(list(itertools.product((2, 3), (1, 1.2), (0, 0.1))))
SPIN = {"angular_velocity": [10, 100, 30]}
SCENE = {
    "fps": FPS,
    "destructibles": [
        {"name": "wall", "shape": {"type": "box", "size": [2, 2, 0.1]}, "position": [0, 1, 0],
         "rotation": [0, 0.1, 0, 0.995], "material": "plaster",
         "fracture": {"pieces": 12, "interior_texture": "grain.ppm"}},
        {"name": "spinner", "shape": {"type": "convex", "points": BAR.tolist()},
         "fracture": {"pieces": 1}, "position": [0, 300, 0], **SPIN}],
    "bodies": [
        {"name": "ball", "shape": {"type": "sphere", "radius": 0.2}, "position": [0, 1, -1],
         "velocity": [0, 0, 20]},
        {"name": "bar", "shape": {"type": "convex", "points": BAR.tolist()},
         "position": [0, 200, 0], **SPIN},
        {"name": "doomed", "shape": {"type": "box"}, "position": [50, 5, 0]}],
    "fields": [{"type": "kill", "start": 0.1,
                "region": {"type": "sphere", "radius": 3, "position": [50, 5, 0]}}]}


def gap(a, b):
    """The furthest that a point of either set is from the other set."""
    return max(KDTree(a).query(b)[0].max(), KDTree(b).query(a)[0].max())


def play(path, frame):
    """Each piece's and body's vertices by name, as a player of glTF would place them."""
    glb = Glb(path)
    nodes = glb.doc["nodes"]
    for clip in glb.doc.get("animations", []):
        for channel in clip["channels"]:
            sampler, target = clip["samplers"][channel["sampler"]], channel["target"]
            # On a frame, a value is that of the last key: keys are left out only where it holds.
            key = np.searchsorted(glb.array(sampler["input"]).ravel(), (frame + 0.01) / FPS) - 1
            nodes[target["node"]][target["path"]] = glb.array(sampler["output"])[key].astype(float)
    found = {}

    def place(node, points):
        moved = points @ linear_part(node).T + node.get("translation", 0)
        found.setdefault(node["name"], []).extend(moved)

    for node in filter(lambda node: "mesh" in node, nodes):
        for primitive in glb.doc["meshes"][node["mesh"]]["primitives"]:
            points = glb.array(primitive["attributes"]["POSITION"]).astype(float)
            if "skin" not in node:
                place(node, points)
                continue
            skin = glb.doc["skins"][node["skin"]]
            joints = glb.array(primitive["attributes"]["JOINTS_0"])[:, 0]
            for joint in np.unique(joints):
                unbind = glb.array(skin["inverseBindMatrices"])[joint].reshape(4, 4)
                place(nodes[skin["joints"][joint]],
                      points[joints == joint] @ unbind[:3, :3] + unbind[3, :3])
    return {name: np.array(points) for name, points in found.items()}


class ExportTest(ProgramTest):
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

    def check_playback(self, read):
        """`read` gives a file's vertices on each of the frames."""
        reports = {frame: self.bake({**SCENE, "duration": frame / FPS}) for frame in FRAMES[1:]}
        self.assertGreater(reports[FRAMES[-1]]["destructibles"][0]["broken_bonds"], 0)
        self.rubble("export", "baked.rcache", "-o", "nodes.glb")
        self.rubble("export", "baked.rcache", "-o", "skinned.glb", "--skinned")
        for name in ("nodes.glb", "skinned.glb"):
            seen = read(self.folder / name)
            for frame in FRAMES:
                with self.subTest(name=name, frame=frame):
                    self.check_frame(seen[frame], reports.get(frame))
                    for part, points in play(self.folder / "nodes.glb", frame).items():
                        self.assertLess(gap(points, seen[frame][part]), 2e-4, part)

    def check_frame(self, seen, report):
        self.assertEqual(len(seen), 16)
        if report is None:
            self.assertLess(gap(seen["bar"], BAR + (0, 200, 0)), CACHE_ERROR)
            self.assertLess(gap(seen["spinner_0"], BAR + (0, 300, 0)), CACHE_ERROR)
            self.assertAlmostEqual(ConvexHull(seen["doomed"]).volume, 1, places=3)
            return
        _, bar, doomed = report["bodies"]
        turned = Rotation.from_quat(bar["rotation"]).apply(BAR)
        self.assertLess(gap(seen["bar"], turned + bar["position"]), CACHE_ERROR)
        self.assertTrue(doomed["removed"])
        self.assertLess(np.ptp(seen["doomed"], axis=0).max(), 1e-4)
        for part in report["destructibles"]:
            for index, piece in enumerate(part["pieces"]):
                points = np.array(seen[f"{part['name']}_{index}"])
                corners = points[ConvexHull(points).simplices] - points[0]
                volumes = abs(np.linalg.det(corners))
                center = points[0] + volumes @ corners.sum(axis=1) / 4 / volumes.sum()
                self.assertLess(np.linalg.norm(center - piece["center"]), CACHE_ERROR)


class Caches(ExportTest):
    def test_nodes_and_joints_play_the_simulation(self):
        self.check_playback(lambda path: {frame: play(path, frame) for frame in FRAMES})
        self.judge("node", JUDGES / "validate_gltf.js", "--strict", "nodes.glb", "skinned.glb")
        skinned = Glb(self.folder / "skinned.glb").doc
        (mesh,), (skin,), (_,) = skinned["meshes"], skinned["skins"], skinned["animations"]
        self.assertLessEqual(len(mesh["primitives"]), 4)
        self.assertEqual((skin["joints"], len(skinned["images"])), (list(range(16)), 1))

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

        placed, used, mass = play(self.folder / "box.glb", 0), [], 0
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
    def read(self, path, frames=FRAMES):
        self.judge("blender", "-b", "--python-exit-code", 1, "-P", JUDGES / "blender_vertices.py",
                   "--", path, "seen.json", FPS, *frames)
        seen = json.loads((self.folder / "seen.json").read_text())
        self.assertEqual(len(seen["images"]), 1)
        return {int(frame): parts for frame, parts in seen["frames"].items()}

    def test_it_plays_the_simulation(self):
        self.check_playback(self.read)

    def test_it_reads_a_collection_alike_from_gltf_and_obj(self):
        self.fracture("--levels", 2)
        for name in ("a.glb", "a.obj"):
            self.rubble("export", "box.rgc", "-o", name, "--explode")
            seen, placed = self.read(self.folder / name, [0])[0], play(self.folder / "a.glb", 0)
            self.assertEqual(set(seen), set(placed))
            self.assertLess(max(gap(seen[part], placed[part]) for part in placed), 1e-5)
