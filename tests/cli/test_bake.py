"""Scene files in, reports out."""
import json
import math

from harness import ROOT, ProgramTest, box_obj, read_scene

WALL = ROOT / "examples/scenes/wall.json"
BOX = {"type": "box"}


class Report(ProgramTest):
    def test_a_falling_body_follows_theory(self):
        name = 'a "ball" </script>\n\N{SNOWMAN}'
        report = self.bake({"duration": 1, "fps": 50, "gravity": [0, -4, 0], "bodies": [
            {"name": name, "shape": {"type": "sphere"}, "position": [0, 10, 0],
             "velocity": [3, 0, 0]}]})
        (ball,) = report["bodies"]
        self.assertEqual((report["steps"], report["destructibles"]), (50, []))
        self.assertEqual((ball["name"], ball["sleeping"], ball["removed"]), (name, False, False))
        self.assertLess(math.dist(ball["position"], [3, 8, 0]), 0.05)
        self.assertLess(math.dist(ball["velocity"], [3, -4, 0]), 1e-3)
        self.assertRegex(report["state_hash"], "^[0-9a-f]{16}$")

        ms = report["step_ms"]
        self.assertTrue(0 < ms["mean"] <= ms["max"] and 0 < ms["p99"] <= ms["max"], ms)
        self.assertEqual((len(ms["each"]), max(ms["each"])), (50, ms["max"]))
        self.assertTrue(0 < sum(report["stage_ms"].values()) <= ms["mean"] * 1.001, report)
        info = self.rubble_json("info", "baked.rcache")
        self.assertEqual((info["frames"], info["duration"], info["bodies"]), (51, 1, [name]))

    def test_the_error_comes_from_the_flag_or_else_the_scene(self):
        scene = {"duration": 1, "bodies": [{"shape": BOX, "position": [0, 2, 0]}]}
        sizes = []
        for keys, flags, error in (({"error": 0.01}, (), 0.01), ({}, (), 0.001),
                                   ({"error": 0.01}, ("--error", "0"), 0)):
            counts = self.bake({**scene, **keys}, *flags)["event_counts"]
            info = self.rubble_json("info", "baked.rcache")
            self.assertEqual(info["error"], error)
            self.assertEqual(info["events"], sum(counts.values()) - counts["trail"])
            sizes.append(info["motion_bytes"])
        self.assertLess(max(sizes[:2]), sizes[2])
        for text in ("-1", "1mm", "nan"):
            self.refused(2, "--error", "bake", "scene.json", "-o", "a.rcache", "--error", text)

    def test_the_ground_has_the_scenes_material(self):
        for friction in (0.1, 0.4):
            report = self.bake({"duration": 3, "material": {"friction": friction}, "bodies": [
                {"shape": BOX, "position": [0, 0.5, 0], "velocity": [2, 0, 0]}]})
            slide = 2**2 / (2 * friction * 9.81)
            self.assertAlmostEqual(report["bodies"][0]["position"][0] / slide, 1, delta=0.05)

    def test_fields_push_and_remove(self):
        report = self.bake({
            "duration": 2, "gravity": [0, 0, 0], "ground": False, "material": {"density": 100},
            "bodies": [{"shape": BOX, "position": [0, 0, 0], "velocity": [0, 10, 0]},
                       {"shape": BOX, "position": [9, 0, 0]}],
            "fields": [
                {"type": "force", "value": [0, 0, 500], "start": 1, "end": 1.5},
                {"type": "kill",
                 "region": {"type": "sphere", "radius": 1, "position": [0, 5, 0]}}]})
        taken, pushed = report["bodies"]
        self.assertEqual((taken["removed"], pushed["removed"]), (True, False))
        self.assertAlmostEqual(taken["position"][1], 4.1, delta=0.2)
        self.assertAlmostEqual(pushed["velocity"][2], 2.5, delta=0.01)

    def test_the_report_can_be_printed(self):
        self.write("a.json", {"duration": 0.1})
        report = json.loads(self.rubble("bake", "a.json", "-o", "a.rcache", "--report", "-"))
        self.assertEqual((report["steps"], self.files()), (6, ["a.json", "a.rcache"]))

    def test_what_is_probably_a_slip_gets_a_warning(self):
        def anchor(height, start=0):
            return {"type": "anchor", "start": start,
                    "region": {"type": "half_space", "position": [0, height, 0]}}

        def warned(rotation, *fields):
            self.write("a.json", {"duration": 0.2, "ground": False, "fields": fields,
                                  "destructibles": [{"shape": BOX, "rotation": rotation}]})
            errors = self.finish(self.start("bake", "a.json", "-o", "a.rcache"))[1]
            return [line.split(": ")[3] for line in errors.splitlines()]

        turned = [0, 0.71, 0, 0.71]
        self.assertEqual(warned(turned, anchor(-0.499), anchor(0, start=0.11)), [])
        self.assertEqual(warned(turned, anchor(-0.6, start=0.15)), [])  # It falls into this one.
        self.assertEqual(warned(turned, anchor(-0.51)), ["fields[0]"])
        self.assertEqual(warned(turned, anchor(0), anchor(-2, start=0.1)), ["fields[1]"])
        self.assertEqual(warned(turned, {"type": "explosion", "start": 9}), ["fields[0]"])
        self.assertEqual(warned([0, 1, 0, 90]), ["destructibles[0].rotation"])

    def test_a_zone_that_holds_no_piece_gets_a_warning(self):
        zones = [{"region": {"type": "sphere", "radius": 2, "position": [0, height, 0]},
                  "strength": 2} for height in (0, 9)]
        self.write("a.json", {"duration": 0.1, "destructibles": [
            {"shape": BOX, "position": [0, 9, 0], "zones": zones}]})
        errors = self.finish(self.start("bake", "a.json", "-o", "a.rcache"))[1]
        self.assertEqual([line.split(": ")[3] for line in errors.splitlines()],
                         ["destructibles[0].zones[1]"])

    def test_a_shape_a_mesh_and_a_collection_are_placed_and_scaled(self):
        self.write("box.obj", box_obj())
        self.rubble("fracture", "box.obj", "-o", "box.rgc", "--pieces", 10)
        common = {"scale": [2, 1, -3], "rotation": [0, 0, 1, 0], "material": {"density": 10}}
        report = self.bake({"duration": 0.1, "gravity": [0, 0, 0], "destructibles": [
            {"shape": BOX, "position": [0, 9, 0], **common},
            {"mesh": "box.obj", "position": [10, 9, 0], **common},
            {"collection": "box.rgc", "position": [20, 9, 0], **common}]})
        self.assertEqual([len(d["pieces"]) for d in report["destructibles"]], [100, 100, 10])
        centres = [0, 9, 0], [9, 8.5, -1.5], [19, 8.5, -1.5]
        for destructible, centre in zip(report["destructibles"], centres):
            pieces = destructible["pieces"]
            self.assertAlmostEqual(sum(piece["mass"] for piece in pieces), 60, places=3)
            found = [sum(p["mass"] * p["center"][axis] for p in pieces) / 60 for axis in range(3)]
            self.assertLess(math.dist(found, centre), 1e-3)


class Wall(ProgramTest):
    def test_the_ball_goes_through_and_the_animation_is_valid(self):
        report = self.bake(WALL)
        (wall,) = report["destructibles"]
        self.assertTrue(0 < wall["broken_bonds"] < wall["bonds"])
        self.assertEqual({piece["fixed"] for piece in wall["pieces"]}, {False, True})
        self.assertGreater(report["bodies"][0]["position"][2], 1)
        self.rubble("export", "baked.rcache", "-o", "wall.glb")
        self.validate_gltf("wall.glb")

    def test_threads_and_instruction_sets_give_the_same_bits(self):
        scene = {**read_scene(WALL), "duration": 1.2}
        hashes, caches, used = set(), set(), set()
        for threads, simd in ((1, "best"), (2, "best"), (1, "portable"), (2, "sse4"), (1, "avx2"),
                              (2, "avx512")):
            report = self.bake(scene, "--threads", threads, "--simd", simd, "--no-cache")
            hashes.add(report["state_hash"])
            caches.add((self.folder / "baked.rcache").read_bytes())
            used.add(report["simd"])
        self.assertEqual((len(hashes), len(caches)), (1, 1))
        self.assertIn("portable", used)
        self.assertNotIn(self.bake({**scene, "duration": 1.1})["state_hash"], hashes)
