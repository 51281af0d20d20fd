"""Characters and vehicles in scene files."""
import math
import os
import unittest

from harness import ROOT, ProgramTest, read_scene

SCENES = ROOT / "examples/scenes"
GOLEM = str(SCENES / "golem.glb")


def bones_of(report):
    return {bone["name"]: bone["position"] for bone in report["characters"][0]["bones"]}


def knocked_out(report, axis):
    return sum(abs(brick["center"][axis]) > 0.3 for brick in report["destructibles"][0]["pieces"])


class Characters(ProgramTest):
    def posed(self, skeleton, **keys):
        character = {"skeleton": skeleton, **keys}
        return bones_of(self.bake({"duration": 1.75, "characters": [character]}))

    def test_the_golem_punches_through_the_wall_and_falls(self):
        report = self.bake(SCENES / "golem.json")
        self.assertGreater(knocked_out(report, 0), 8)
        self.assertTrue(report["characters"][0]["ragdoll"])
        bones = bones_of(report)
        self.assertLess(bones["head"][1], 1)
        upper_arm = math.dist(bones["left_arm"], bones["left_forearm"])
        self.assertAlmostEqual(upper_arm, 0.58, delta=0.01)
        self.assertIn("golem_head", self.rubble("info", "baked.rcache", "--json"))

    def test_bones_follow_the_clip_in_the_place_and_scale_given(self):
        self.assertLess(math.dist(self.posed(GOLEM)["hips"], [0, 1.23, 2.12]), 1e-3)
        moved = self.posed(GOLEM, position=[5, 0, 0], **{"import": {"scale": 2}})
        self.assertLess(math.dist(moved["hips"], [5, 2.46, 4.24]), 1e-3)
        self.assertLess(math.dist(self.posed(GOLEM, clip=None)["left_fist"], [0.7, 1.1, 0]), 1e-3)

    def test_mistakes_are_named(self):
        for words, keys in [('did you mean "smash"', {"clip": "smush"}),
                            ('did you mean "head"', {"bones": [{"name": "heed"}]}),
                            ("files hold skeletons", {"skeleton": str(SCENES / "car.obj")})]:
            scene = self.write("scene.json", {"characters": [{"skeleton": GOLEM, **keys}]})
            self.refused(1, words, "bake", scene, "-o", "x.rcache")

    @unittest.skipUnless(os.environ.get("RUBBLE_SLOW"), "scripts/test-all runs Blender")
    def test_blenders_exports_move_as_the_original_does(self):
        self.judge("blender", "-b", "--python-exit-code", 1, "--python-expr", f"""
import bpy, numpy
numpy.bool = bool  # For Blender 3.4.
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = 60
bpy.ops.import_scene.gltf(filepath={GOLEM!r})
bpy.context.scene.frame_start, bpy.context.scene.frame_end = 0, 168
bpy.ops.export_scene.fbx(filepath="again.fbx", add_leaf_bones=False, bake_anim_simplify_factor=0)
bpy.ops.export_scene.gltf(filepath="again.glb")""")
        original = self.posed(GOLEM)
        for name in ("again.glb", "again.fbx"):
            again = self.posed(name)
            for bone, position in original.items():
                self.assertLess(math.dist(again[bone], position), 0.02, (name, bone))


class Vehicles(ProgramTest):
    def test_the_car_goes_through_the_wall_and_stops(self):
        report = self.bake(SCENES / "car.json")
        self.assertGreater(knocked_out(report, 2), 30)
        car = report["bodies"][0]
        self.assertGreater(car["position"][2], 2)
        self.assertLess(math.hypot(*car["velocity"]), 0.3)
        self.assertEqual(len(report["vehicles"][0]["wheels"]), 4)

    def test_mistakes_are_named(self):
        car = read_scene(SCENES / "car.json")["bodies"][0]
        car["shape"] = {"type": "box"}
        for words, keys in [("at least one wheel", {"wheels": []}),
                            ("controls[0].throttle", {"controls": [{"time": 0, "throttle": 2}]})]:
            wrong = {**car, "vehicle": {**car["vehicle"], **keys}}
            scene = self.write("scene.json", {"bodies": [wrong]})
            self.refused(1, words, "bake", scene, "-o", "x.rcache")
