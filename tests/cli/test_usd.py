"""USD exports. Those that Pixar's library reads need RUBBLE_USD, the folder it is installed in."""
import json
import os
import unittest
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist

from harness import JUDGES
from playback import (CUBE, ERROR, FPS, IMAGES, LAST, LATE_TIMES, NAMES, TIMES, TRIANGLES,
                      PlaybackTest, dressed_cube, volume_and_center)

USD = os.environ.get("RUBBLE_USD")
needs_usd = unittest.skipUnless(USD, "scripts/test-all usd runs this")


class Usd(PlaybackTest):
    def read(self, stage, *times):
        self.judge(f"{USD}/bin/usdchecker", "--strict", stage)
        return json.loads(self.judge(f"{USD}/bin/python", JUDGES / "read_usd.py", stage, *times))

    def export_dressed_cube(self):
        self.write("cube.gltf", dressed_cube())
        self.rubble("fracture", "cube.gltf", "-o", "cube.rgc", "--pieces", 5)
        (self.folder / "out").mkdir()
        self.rubble("export", "cube.rgc", "-o", "out/a @b.usda")

    def test_textures_are_written_once_and_beside_the_stage(self):
        self.export_dressed_cube()
        images = list(self.folder.parent.rglob("*.png"))
        self.assertEqual({image.parent for image in images}, {self.folder / "out"})
        self.assertCountEqual([image.read_bytes() for image in images], IMAGES)
        stage = (self.folder / "out/a @b.usda").read_text()
        for image in images:
            self.assertIn(f"@./{image.name}@", stage)

    def test_a_full_disk_leaves_the_earlier_files(self):
        self.check_full_disk("a.usda")

    @needs_usd
    def test_what_joins_late_is_absent_before(self):
        self.write_late_cache()
        self.rubble("export", "baked.rcache", "-o", "a.usda")
        self.check_late([track["corners"] for track in self.read("a.usda", *LATE_TIMES)["tracks"]])

    @needs_usd
    def test_it_plays_as_simulated(self):
        self.bake_scene()
        self.rubble("export", "baked.rcache", "-o", "a.usda")
        stage = self.read("a.usda", *TIMES)
        self.assertEqual([stage[key] for key in ("up", "metres", "fps", "frames")],
                         ["Y", 1, FPS, [0, LAST]])
        tracks = stage["tracks"]
        self.check_playback([track["corners"] for track in tracks])
        self.assertEqual([tracks[i]["name"] for i in (0, -4, -2)], [NAMES[0] + "_0", *NAMES[1:]])
        self.assertEqual(tracks[-1]["samples"], 0)
        # Between frames, the spinning cube's pieces stay together: it is no smaller.
        spinner = np.concatenate([track["corners"][2] for track in tracks[:6]])
        self.assertAlmostEqual(pdist(spinner).max(), np.sqrt(3), delta=2 * ERROR)

    @needs_usd
    def test_a_long_body_that_hardly_turns_is_exact(self):
        self.bake({"duration": 0.1, "ground": False, "bodies": [
            {"shape": {"type": "box", "size": [200, 1, 1]}, "motion": "kinematic",
             "angular_velocity": [0, 0, 0.003]}]})
        self.rubble("export", "baked.rcache", "-o", "a.usda")
        corners = np.array(self.read("a.usda", 6)["tracks"][0]["corners"][0])
        self.assertAlmostEqual(corners[:, 1].max(), 0.5 + 100 * 0.0003, delta=0.001)

    @needs_usd
    def test_positions_of_every_size_keep_a_micrometre(self):
        sizes = [0, 4e-7, 0.000105, 0.9999999, 9.5, 10, 99.25, 100, 4096.125]
        places = [[size, -size, 3 * i] for i, size in enumerate(sizes)]
        self.bake({"duration": 0.05, "ground": False, "bodies": [
            {"shape": {"type": "box"}, "motion": "static", "position": each} for each in places]})
        self.rubble("export", "baked.rcache", "-o", "a.usda")
        lows = [np.min(track["corners"][0], axis=0) for track in self.read("a.usda")["tracks"]]
        np.testing.assert_allclose(np.add(lows, 0.5), places, rtol=0, atol=1e-6)

    @needs_usd
    def test_a_collection_keeps_its_look(self):
        self.export_dressed_cube()
        stage = self.read("out/a @b.usda")
        (path, outside), = [each for each in stage["materials"].items()
                            if each[1]["name"] == NAMES[0]]
        for name, output, image, scale in [
                ("diffuseColor", "rgb", 0, [0.5, 0.25, 1, 1]),
                ("opacity", "a", 0, [0.5, 0.25, 1, 1]),
                ("roughness", "g", 1, [1, 0.75, 0.25, 1]), ("metallic", "b", 1, [1, 0.75, 0.25, 1]),
                ("normal", "rgb", 1, [2, 2, 2, 1]), ("occlusion", "r", 1, [1, 1, 1, 1]),
                ("emissiveColor", "rgb", 0, [0, 1, 0, 1])]:
            texture = outside[name]
            self.assertEqual((self.folder / Path(texture["file"])).read_bytes(), IMAGES[image])
            self.assertEqual(
                [texture[key] for key in ("output", "scale", "sourceColorSpace", "wrapS", "wrapT")],
                [output, scale, *[["sRGB", "clamp", "mirror"], ["raw", "repeat", "repeat"]][image]])
            self.assertEqual(texture["st"]["varname"], "st")
        self.assertEqual(outside["opacityThreshold"], 0.25)

        volume = area = 0
        for track in stage["tracks"]:
            corners = np.array(track["corners"][0])
            volume += volume_and_center(corners)[0]
            edges = Counter((face[k - 1], face[k]) for k in range(3)
                            for face in np.reshape(track["indices"], (-1, 3)))
            self.assertTrue(all(edges[b, a] == count for (a, b), count in edges.items()))
            is_outside = np.repeat(np.array(track["materials"]) == path, 3)
            a, b, c = corners[is_outside].reshape(-1, 3, 3).transpose(1, 0, 2)
            area += np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
            np.testing.assert_allclose(np.array(track["primvars"]["st"])[is_outside],
                                       (corners[is_outside, :2] - [2, 5]) / [1, -4], atol=1e-5)
        np.testing.assert_allclose([len(stage["tracks"]), volume, area], [5, 1, 6], rtol=1e-5)

    @needs_usd
    def test_names_that_clash_or_are_not_utf8_and_vertex_colours(self):
        lines = [b"mtllib a.mtl", b"usemtl caf\xe9"]
        lines += [b"v %d %d %d 1 0.5 0" % tuple(corner) for corner in CUBE]
        lines += [b"f %d %d %d" % tuple(np.add(triangle, 1)) for triangle in TRIANGLES]
        (self.folder / "a.obj").write_bytes(b"\n".join(lines))
        (self.folder / "a.mtl").write_bytes(b"newmtl caf\xe9\nKd 0.5 0.5 0.5\n")
        names = ["a b", "a_b", "a-b", "a_b_2", "Bodies", "Materials", "\x01" + "7"]
        self.bake({"duration": 0.05, "destructibles": [
            {"name": name, "mesh": "a.obj", "fracture": {"pieces": 2}, "position": [3 * i, 0, 0]}
            for i, name in enumerate(names)]})
        self.rubble("export", "baked.rcache", "-o", "a.usd")
        stage = self.read("a.usd")
        self.assertEqual([track["name"] for track in stage["tracks"]],
                         [f"{name}_{i}" for name in names for i in (0, 1)])
        self.assertEqual(len(stage["materials"]), 2)
        (path, outside), = [each for each in stage["materials"].items()
                            if each[1]["name"] == "caf\ufffd"]
        self.assertEqual(outside["diffuseColor"]["varname"], "displayColor")
        track = stage["tracks"][0]
        red, green, blue = track["primvars"]["displayColor"][3 * track["materials"].index(path)]
        self.assertTrue(0.5 >= red > green > blue == 0)
