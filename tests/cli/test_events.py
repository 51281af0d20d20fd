"""Events as JSON, against the solver's reports."""
import json
from collections import Counter

import numpy as np

from playback import ERROR, FPS, LAST, NAMES, PlaybackTest


class Events(PlaybackTest):
    def export(self):
        self.rubble("export", "baked.rcache", "-o", "events.json")
        return json.loads((self.folder / "events.json").read_text(encoding="utf-8"))

    def test_they_agree_with_the_report(self):
        self.bake_scene()
        file = self.export()
        events, names = file["events"], file["tracks"]
        self.assertEqual([file["fps"], file["frames"], names[0]], [FPS, LAST + 1, NAMES[0] + "_0"])
        self.assertEqual(events, sorted(events, key=lambda event: event["frame"]))
        self.assertTrue(all(event["time"] == event["frame"] / FPS for event in events))
        for frame, report in self.reports.items():
            removed = [f"wall_{i}" for i, piece in enumerate(report["destructibles"][1]["pieces"])
                       if piece["removed"]]
            removed += [body["name"] for body in report["bodies"] if body["removed"]]
            self.assertCountEqual(removed, [
                names[event["track"]] for event in events
                if event["type"] in ("removal", "cut") and event["frame"] <= frame])
        for listed in self.reports[LAST]["events"]:
            if listed["type"] == "trail":
                continue
            name = listed["name"] + ("" if listed["piece"] is None else f"_{listed['piece']}")
            self.assertTrue(any(
                [event["type"], names[event["track"]], event["tag"]]
                == [listed["type"], name, listed["tag"]] and np.allclose(
                    *([e["time"], e["size"], *e["velocity"], *e["position"]]
                      for e in (event, listed)),
                    rtol=1e-3, atol=ERROR) for event in events), listed)
        counts = Counter(self.reports[LAST]["event_counts"])
        del counts["trail"]
        self.assertEqual(Counter(event["type"] for event in events), counts)
        self.assertGreaterEqual(set(+counts), {"break", "collision", "removal", "cut"})

    def test_each_broken_bond_is_listed_once_and_in_its_place(self):
        report = self.bake({
            "duration": 2.5, "gravity": [0, 0, 0], "ground": False,
            "destructibles": [{"shape": {"type": "box", "size": [1, 1, 0.1]}, "position": [5, 0, 0],
                               "fracture": {"pieces": 20}, "material": {"tag": 123}}],
            "bodies": [{"shape": {"type": "sphere", "radius": 0.1}, "position": [5, 0, -40],
                        "velocity": [0, 0, 30], "material": {"density": 7800}}]})
        breaks = [event for event in self.export()["events"] if event["type"] == "break"]
        self.assertEqual(len(breaks), report["destructibles"][0]["broken_bonds"])
        self.assertEqual(len(breaks), len({event["bond"] for event in breaks}))
        first = breaks[0]
        self.assertAlmostEqual(first["time"], 39.85 / 30, delta=2 / 60)
        self.assertEqual([first["cause"], first["tag"]], ["impact", 123])
        np.testing.assert_allclose(first["position"], [5, 0, 0], atol=0.6)
        self.assertAlmostEqual(np.linalg.norm(first["normal"]), 1, 2)

    def test_tracks_keep_their_names_as_others_join(self):
        self.write_late_cache()
        file = self.export()
        self.assertEqual(file["tracks"], ["later_0", "later_1", "early", "late"])
        self.assertEqual([(event["frame"], event["track"]) for event in file["events"]],
                         [(frame, 2) for frame in range(10)])

    def test_a_full_disk_leaves_the_earlier_file(self):
        self.check_full_disk("a.json")

    def test_a_quiet_bake_has_none(self):
        self.bake({"duration": 0.05, "bodies": [{"shape": {"type": "box"}, "position": [0, 9, 0]}]})
        self.assertEqual(self.export()["events"], [])
