"""Each example scene does what its first comment says, with stock materials."""
import math
import os
import unittest
from collections import Counter

from harness import ROOT, ProgramTest, read_scene

SCENES = ROOT / "examples/scenes"


def pieces_of(*destructibles):
    return [piece for destructible in destructibles for piece in destructible["pieces"]]


def share(pieces, test):
    """By mass."""
    return sum(piece["mass"] for piece in pieces if test(piece)) / sum(p["mass"] for p in pieces)


def largest_share(pieces):
    masses = Counter()
    for piece in pieces:
        masses[piece["cluster"]] += piece["mass"]
    return max(masses.values()) / sum(masses.values())


class Example(ProgramTest):
    def example(self, name, whole_until):
        report = self.bake(SCENES / f"{name}.json")
        first = next(event for event in report["events"] if event["type"] == "break")
        self.assertGreater(first["time"], whole_until)
        return report


class Small(Example):
    def test_the_cannonball_leaves_a_hole_in_a_standing_wall(self):
        report = self.example("cannonball", 0.1)
        self.assertGreater(report["bodies"][0]["position"][2], 10)
        bricks = pieces_of(*report["destructibles"])
        self.assertGreater(sum(abs(brick["center"][2]) > 0.3 for brick in bricks), 8)
        self.assertGreater(share(bricks, lambda brick: abs(brick["center"][2]) < 0.12), 0.9)

    def test_the_window_loses_its_middle_and_keeps_its_frame(self):
        report = self.example("window", 0.1)
        self.assertGreater(report["bodies"][0]["position"][2], 3)
        pane, *frame = report["destructibles"]
        held = [shard for shard in pane["pieces"] if shard["fixed"]]
        self.assertGreater(len(pane["pieces"]) - len(held), 50)
        self.assertTrue(all(math.dist(shard["center"], [0.08, 1.2, 0]) > 0.06 for shard in held))
        self.assertTrue(all(bar["fixed"] for bar in pieces_of(*frame)))

    def test_the_vase_shatters(self):
        shards = pieces_of(*self.example("vase", 0.5)["destructibles"])
        self.assertGreater(len({shard["cluster"] for shard in shards}), 20)
        self.assertLess(largest_share(shards), 0.7)

    def test_the_beam_breaks_in_two_and_sheds_splinters(self):
        report = self.example("beam", 0.5)
        splinters = pieces_of(*report["destructibles"])
        self.assertGreater(len({splinter["cluster"] for splinter in splinters}), 10)
        self.assertLess(largest_share(splinters), 0.6)
        self.assertLess(report["bodies"][2]["position"][1], 0.5)

    def test_the_bridge_stands_and_then_falls_under_its_weight(self):
        deck = self.example("bridge", 1)["destructibles"][0]
        self.assertEqual(deck["broken_by"]["field"], 0)
        self.assertGreater(deck["broken_by"]["load"], 0)
        self.assertGreater(share(deck["pieces"], lambda piece: piece["center"][1] < 5), 0.3)


@unittest.skipUnless(os.environ.get("RUBBLE_SLOW"), "slow: scripts/test-all building runs it")
class Building(Example):
    def test_it_stands_without_the_charges(self):
        scene = read_scene(SCENES / "building.json")
        for part in scene["destructibles"]:
            part["mesh"] = str(SCENES / part["mesh"])
        report = self.bake({**scene, "fields": scene["fields"][:1]})
        self.assertEqual(report["event_counts"]["break"], 0)
        self.assertTrue(0.1 < max(part["peak_load"] for part in report["destructibles"]) < 1)

    def test_the_charges_bring_it_down(self):
        pieces = pieces_of(*self.example("building", 0.5)["destructibles"])
        self.assertGreaterEqual(len(pieces), 5000)
        self.assertGreater(share(pieces, lambda piece: piece["center"][1] < 6.4), 0.9)
