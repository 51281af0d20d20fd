"""Vertex animation textures, loaded by three.js and played by their own shader in Chromium."""
import json
import sys

import numpy as np

from harness import JUDGES, ROOT
from playback import (BUILD, FPS, IMAGES, LAST, LATE_TIMES, NAMES, TIMES, PlaybackTest,
                      dressed_cube)

sys.path.append(str(JUDGES))
from check_pieces import Glb  # noqa: E402


def drawn(tracks):
    """The corners alone, and none of what has collapsed to a point."""
    return [[rows[:, :3] if np.ptp(rows[:, :3], axis=0).any() else [] for rows in track]
            if len(track[0]) else track for track in tracks]


class Vat(PlaybackTest):
    def export(self):
        self.rubble("export", "baked.rcache", "--vat", "-o", "a b.glb")
        return json.loads((self.folder / "a_b_1284_vat.json").read_text(encoding="utf-8"))

    def play(self, *frames):
        output = self.judge("node", ROOT / "tests/viewer/play_vat.js",
                            BUILD / "viewer/node_modules", "a_b_1284_vat.json", *frames)
        return [np.array(track) for track in json.loads(output)]

    def test_it_plays_as_simulated(self):
        self.bake_scene()
        vat = self.export()
        self.assertEqual([vat["fps"], vat["frames"], vat["names"][0], *vat["names"][-4::2]],
                         [FPS, LAST + 1, NAMES[0] + "_0", *NAMES[1:]])
        tracks = self.play(*TIMES, -5, LAST + 5)
        self.check_playback(drawn([track[:len(TIMES)] for track in tracks]))
        for track in tracks:
            np.testing.assert_array_equal(track[-2:], track[[0, len(TIMES) - 1]])
        points = np.concatenate([each for track in drawn(tracks) for each in track if len(each)])
        self.assertTrue(np.all(vat["low"] <= points) and np.all(points <= vat["high"]))
        for rows in tracks[-4]:  # The spinning body's normals stay square to its faces.
            a, b, c = rows[:, :3].reshape(-1, 3, 3).transpose(1, 0, 2)
            np.testing.assert_allclose(rows[::3, 3:], np.cross(b - a, c - a), atol=1e-4)

    def test_what_joins_late_is_absent_before(self):
        self.write_late_cache()
        self.export()
        self.check_late(drawn(self.play(*LATE_TIMES)))

    def test_frames_wrap_round_the_rows_of_a_wide_texture(self):
        starts = np.array([[3 * (i % 64), 0, 3 * (i // 64)] for i in range(4100)])
        tetrahedron = {"type": "convex", "points": [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]]}
        self.bake({"duration": 3 / FPS, "ground": False, "bodies": [
            {"shape": tetrahedron, "motion": "kinematic", "position": start,
             "velocity": [0, FPS * (i % 7), 0]} for i, start in enumerate(starts.tolist())]})
        vat = self.export()
        self.assertEqual([vat["width"], vat["height"]], [4096, 5])
        corners = np.array(self.play(3))[:, 0, :, :3]
        starts[:, 1] = 3 * (np.arange(len(starts)) % 7)
        np.testing.assert_allclose(corners.min(axis=1), starts, atol=0.001)

    def test_the_mesh_keeps_its_look_in_a_draw_call_for_each_material(self):
        self.write("cube.gltf", dressed_cube())
        self.bake({"duration": 0.05, "destructibles": [
            {"mesh": "cube.gltf", "fracture": {"pieces": 5}, "position": [3 * i, 0, 0]}
            for i in range(2)]})
        self.assertEqual(self.export()["uv_set"], 1)
        self.validate_gltf("a b.glb")
        glb = Glb(self.folder / "a b.glb")
        (mesh,), materials = glb.doc["meshes"], glb.doc["materials"]
        outside, _ = mesh["primitives"]
        self.assertEqual(materials[outside["material"]]["name"], NAMES[0])
        self.assertIn("normalTexture", materials[outside["material"]])
        file = (self.folder / "a b.glb").read_bytes()
        self.assertEqual([file.count(image) for image in IMAGES], [1, 1])
        points, uvs = (glb.array(outside["attributes"][key]) for key in ("POSITION", "TEXCOORD_0"))
        np.testing.assert_allclose(uvs[:, 1], (points[:, 1] - 1) / 4, atol=0.001)

    def test_a_full_disk_leaves_the_earlier_files(self):
        self.check_full_disk("a.glb", "--vat")

    def test_a_cache_with_nothing_to_draw_is_refused(self):
        self.bake({"duration": 0.05, "bodies": [{"shape": {"type": "plane"}}]})
        self.refused(1, "nothing to draw", "export", "baked.rcache", "--vat", "-o", "a.glb")
