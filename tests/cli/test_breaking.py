"""Bonded destructibles, timed damage, debris and events, as a scene's author sees them."""
import math
from collections import Counter

from harness import ProgramTest

QUARTER_TURN = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
FOOTING = {"type": "anchor", "region": {"type": "box", "size": [9, 0.02, 9]}}


def block(name, size, position, pieces=12, **keys):
    return {"name": name, "shape": {"type": "box", "size": size}, "fracture": {"pieces": pieces},
            "position": position, **keys}


def bracket(**keys):
    """A wooden shelf, 1 m long, on the side of a stone post. Both are turned."""
    post = block("post", [0.4, 2, 0.6], [1, 1, 0], material="stone", rotation=QUARTER_TURN)
    shelf = block("shelf", [0.1, 1, 0.3], [1.8, 1.5, 0], 8, material="wood", bonded_to=["post"],
                  rotation=[0, 0, math.sqrt(0.5), math.sqrt(0.5)])
    return {"duration": 0.5, "destructibles": [post, {**shelf, **keys}], "fields": [FOOTING]}


def mass(destructible):
    return sum(piece["mass"] for piece in destructible["pieces"] if not piece["removed"])


def height(destructible):
    return sum(piece["mass"] * piece["center"][1] for piece in destructible["pieces"]
               if not piece["removed"]) / mass(destructible)


class Bonded(ProgramTest):
    def test_each_keeps_its_name_frame_and_material(self):
        scene = bracket()
        report = self.bake(scene)
        post, shelf = report["destructibles"]
        self.assertEqual([(part["name"], len(part["pieces"])) for part in (post, shelf)],
                         [("post", 12), ("shelf", 8)])
        self.assertAlmostEqual(mass(post), 2700 * 0.48, delta=0.1)
        self.assertAlmostEqual(mass(shelf), 515 * 0.03, delta=0.01)
        [seam] = report["seams"]
        self.assertEqual((seam["a"], seam["b"], seam["broken_bonds"]), ("post", "shelf", 0))
        self.assertAlmostEqual(seam["area"], 0.1 * 0.3, delta=1e-5)
        self.assertTrue(all(piece["fixed"] for piece in shelf["pieces"]))
        self.rubble("export", "baked.rcache", "-o", "baked.glb")
        self.validate_gltf("baked.glb")

        del scene["destructibles"][1]["bonded_to"]
        self.assertLess(height(self.bake(scene)["destructibles"][1]), 0.6)
        held = self.bake({**scene, "gravity": [0, 0, 0]})["destructibles"][1]
        for piece, alone in zip(shelf["pieces"], held["pieces"]):
            for key in "center", "rotation":
                self.assertLess(math.dist(piece[key], alone[key]), 1e-3)

    def test_a_weak_seam_gives_way_alone(self):
        # The shelf's weight puts 6 × 76 N·m / (0.3 m × (0.1 m)²) = 0.15 MPa on stone of 10 MPa.
        self.assertEqual(self.bake(bracket(seam_strength=0.1))["seams"][0]["broken_bonds"], 0)
        report = self.bake(bracket(seam_strength=0.002))
        [seam] = report["seams"]
        self.assertEqual(seam["broken_by"]["load"], seam["bonds"])
        self.assertEqual([part["broken_bonds"] for part in report["destructibles"]], [0, 0])
        self.assertLess(height(report["destructibles"][1]), 1.2)

    def test_a_zone_is_in_its_own_destructibles_frame(self):
        upper = {"type": "box", "size": [1, 1, 1], "position": [0, 0.5, 0]}
        scene = bracket(zones=[{"region": upper, "material": {"density": 1030}}])
        scene["destructibles"][1]["fracture"] = {"pattern": "slice", "axis": "y", "pieces": 2}
        post, shelf = self.bake(scene)["destructibles"]
        inner, outer = sorted(shelf["pieces"], key=lambda piece: piece["center"][0])
        self.assertAlmostEqual(inner["mass"] / outer["mass"], 2, delta=0.01)
        self.assertAlmostEqual(mass(post), 2700 * 0.48, delta=0.1)

    def test_a_joint_holds_the_named_one(self):
        scene = bracket()
        scene["joints"] = [{"type": "fixed", "b": "shelf", "anchor": [2.25, 1.5, 0]}]
        scene["fields"].append({"type": "kill", "start": 0.2,
                                "region": {"type": "box", "size": [2, 2, 2],
                                           "position": [2.31, 1.5, 0]}})
        report = self.bake(scene)
        self.assertTrue(report["joints"][0]["removed"])
        removals = [event for event in report["events"] if event["type"] == "removal"]
        self.assertEqual(sorted((event["name"], event["piece"]) for event in removals),
                         [("shelf", piece) for piece in range(8)])

    def test_new_pieces_go_to_the_one_that_was_cut(self):
        scene = bracket(material="plaster")
        scene["destructibles"][0]["cutting"] = {"pieces": 6, "min_size": 0.01}
        scene["bodies"] = [{"shape": {"type": "sphere", "radius": 0.04}, "position": [2, 2, 0],
                            "material": {"density": 7800}, "velocity": [0, -20, 0]}]
        report = self.bake({**scene, "duration": 0.1})
        post, shelf = report["destructibles"]
        cuts = [event for event in report["events"] if event["type"] == "cut"]
        self.assertEqual({cut["name"] for cut in cuts}, {"shelf"})
        self.assertEqual((cuts[0]["first"], len(post["pieces"])), (8, 12))
        self.assertEqual(len(shelf["pieces"]), 8 + sum(cut["count"] for cut in cuts))
        self.assertAlmostEqual(mass(shelf), 1200 * 0.03, delta=0.05)
        self.rubble("export", "baked.rcache", "-o", "baked.glb")
        self.validate_gltf("baked.glb")

    def test_faults(self):
        for words, keys in [("no face of it lies within 0.001 m", {"position": [1.81, 1.5, 0]}),
                            ('did you mean "post"?', {"bonded_to": "posts"}),
                            ("bonded to itself", {"bonded_to": "shelf"}),
                            ('give it to the first, "post"', {"velocity": [1, 0, 0]}),
                            ("the pieces are 0 to 7", {"zones": [{"pieces": [8], "strength": 2}]}),
                            ("it has no seam", {"bonded_to": [], "seam_gap": 1})]:
            self.refused(1, words, "bake", self.write("a.json", bracket(**keys)), "-o", "a.rcache")
        wide = self.bake(bracket(position=[1.81, 1.5, 0], seam_gap=0.02))
        self.assertAlmostEqual(wide["seams"][0]["area"], 0.03, delta=1e-5)


class Events(ProgramTest):
    def test_timed_damage_takes_only_what_it_names(self):
        report = self.bake({
            "duration": 0.5, "events": {"per_step": 3},
            "destructibles": [block("a", [1, 1, 1], [0, 0.5, 0], material="ice"),
                              block("b", [1, 1, 1], [2, 0.5, 0])],
            "damage": [{"time": 0.25, "position": [1, 0, 0], "radius": 5, "only": "a"}]})
        a, b = report["destructibles"]
        self.assertEqual((a["broken_by"]["damage"], b["broken_bonds"]), (a["bonds"], 0))
        self.assertEqual(report["event_counts"]["break"], a["bonds"])
        breaks = [event for event in report["events"] if event["type"] == "break"]
        self.assertEqual([(e["name"], e["cause"], e["material"], round(e["time"] * 60))
                          for e in breaks], [("a", "damage", "ice", 16)] * 3)

    def test_a_falling_stone_trails_lands_sleeps_and_goes(self):
        stone = block("a", [0.2, 0.2, 0.2], [0, 5.1, 0], 1, material={"tag": 120})
        report = self.bake({"duration": 4, "destructibles": [stone],
                            "fields": [{"type": "kill", "start": 3.5}]})
        events = report["events"]
        self.assertEqual(list(Counter(event["type"] for event in events)),
                         ["trail", "collision", "sleep", "removal"])
        self.assertEqual({(event["tag"], event["material"]) for event in events}, {(120, None)})
        landing = next(event for event in events if event["type"] == "collision")
        self.assertAlmostEqual(-landing["velocity"][1], math.sqrt(2 * 9.81 * 5), delta=0.3)
        self.assertAlmostEqual(landing["size"], 0.2, delta=1e-3)
        # It is faster than 5 m/s for half a second.
        self.assertAlmostEqual(report["event_counts"]["trail"], 30, delta=2)
        self.assertIn(sum(event["type"] == "trail" for event in events), (5, 6))

    def test_debris_goes_after_it_has_broken_loose(self):
        cube = block("a", [1, 1, 1], [0, 0.5, 0], debris={"after_break": 0.2, "shrink_time": 0.3})
        report = self.bake({"duration": 1, "destructibles": [cube],
                            "damage": [{"time": 0.2, "position": [0, 0, 0], "radius": 5}]})
        times = [event["time"] for event in report["events"] if event["type"] == "removal"]
        self.assertEqual(report["event_counts"]["removal"], 12)
        self.assertTrue(all(abs(time - 0.7) < 0.05 for time in times), times)

    def test_the_peak_load_is_that_of_beam_theory(self):
        beam = block("a", [2.2, 0.2, 0.2], [0.9, 2, 0],
                     fracture={"pattern": "slice", "axis": "x", "pieces": 11})
        root = {"type": "box", "size": [0.1, 1, 1], "position": [-0.15, 2, 0]}
        report = self.bake({"duration": 0.5, "destructibles": [beam],
                            "fields": [{"type": "anchor", "region": root}]})
        self.assertAlmostEqual(report["destructibles"][0]["peak_load"],
                               3 * 2400 * 9.81 * 2**2 / 0.2 / 3e6, delta=0.02)
