"""The benchmark's ratios and verdicts, on made-up results."""
import json
import unittest
from xml.etree import ElementTree

import chart
import cutting
import race_tables
import threads
from race_scenes import SCENES, scene_text
from report import Goal, filled, goal_table, updated_goals
from results import Options

OPTIONS = Options(None, None, [1, 2], [], 1, 1)


def entry(ms, height=1.0, ground_mm=0, capped=False, run=1):
    quality = {"penetration_mm": {"max": 5, "p99": 2}, "ground_penetration_mm": ground_mm,
               "escaped": 0, "sunk": 0, "asleep": 1, "max_drift_mm": 1, "mean_height": height}
    return {"times": {"mean_ms": ms, "max_ms": 3 * ms, "peak_mb": 10}, "awake_bodies": 100,
            "steps": 7, "capped": capped, "quality": None if capped else quality, "run": run}


def race(changes):
    return {f"{scene}-{seed}-{solver}": entry(ms) for scene in SCENES for seed in (1, 2)
            for solver, ms in (("rubble", 1), ("jolt", 8))} | changes


def outcomes(section):
    return {goal.name: goal.row()[2:] for goal in section.goals}


class Race(unittest.TestCase):
    def test_speeds(self):
        goals = outcomes(race_tables.tabulate(OPTIONS, race({"pile10k-1-rubble": entry(64)})))
        self.assertEqual(goals["Speed ÷ Jolt's, geometric mean"], ["4.00", "**missed**"])
        self.assertEqual(goals["Speed ÷ Box3D's, estimated, on each scene"],
                         ["0.0403 (pile10k)", "**missed**"])
        self.assertEqual(goals["Worst step ÷ Jolt's, on `wall` and `tower`"],
                         ["0.125 (wall)", "met"])
        self.assertEqual(goals["Cost per awake body, `pile10k` ÷ `pile`"], ["64.0", "**missed**"])

    def test_quality_is_of_the_worst_seed_and_against_jolt_on_that_seed(self):
        goals = outcomes(race_tables.tabulate(OPTIONS, race({
            "wall-2-rubble": entry(1, 3, ground_mm=31), "wall-2-jolt": entry(8, 2),
            "mixed-1-rubble": entry(1, 9)})))
        self.assertEqual(goals["Worst overlap, the ground included"],
                         ["31.0 mm (wall, seed 2)", "**missed**"])
        self.assertEqual(goals["Highest pile ÷ Jolt's, `mixed` aside"],
                         ["1.50 (wall, seed 2)", "**missed**"])

    def test_what_is_missing_is_never_met(self):
        records = race({})
        del records["tower-1-jolt"]
        section = race_tables.tabulate(OPTIONS, records)
        goals = outcomes(section)
        self.assertEqual(goals["Speed ÷ Jolt's, geometric mean"][1], "not measured")
        self.assertEqual(goals["Worst step ÷ Jolt's, on `wall` and `tower`"][1],
                         "only 1 of 2 measured")
        self.assertIn("Jolt was not run on `tower`.", "".join(section.blocks))
        self.assertNotIn("Bullet", section.blocks[0])

    def test_doubtful_times_are_marked(self):
        records = race({"pile-1-bullet": entry(50, capped=True), "wall-1-jolt": entry(8, run=2)})
        text = "".join(race_tables.tabulate(OPTIONS, records).blocks)
        for words in "(50)", "first 7 steps of `pile`", "Jolt's times on `wall` are from another":
            self.assertIn(words, text)
        self.assertNotIn("Bullet", chart.draw(race_tables.Standings(records, [1])))

    def test_the_chart_is_to_scale(self):
        svg = ElementTree.fromstring(chart.draw(race_tables.Standings(race({}), [1])))
        rubble, box3d, jolt = [float(bar.get("height")) for bar in svg.findall("{*}rect")[3:6]]
        self.assertAlmostEqual(rubble / jolt, 8, 1)
        self.assertAlmostEqual(box3d / jolt, race_tables.BOX3D["pile"], 1)

    def test_a_scene_stays_as_it_was_when_box3d_was_timed(self):
        *cells, _ = json.loads(scene_text("wall", 1))["bodies"]
        self.assertEqual(cells[-1]["position"], [1.5800973, 2.8885161, -0.0279031])
        self.assertEqual(sum(len(cell["shape"]["points"]) for cell in cells), 30488)


class Threads(unittest.TestCase):
    def test_overlapping_tasks_count_once(self):
        slices = [("step", 0, 9), ("stage", 0, 9), ("task", 1, 4), ("task", 2, 1), ("task", 4, 2),
                  ("task", 7, 1), ("step", 10, 5), ("stage", 10, 5)]
        events = [{"name": "solve", "cat": kind, "ts": 1000 * begin, "dur": 1000 * length}
                  for kind, begin, length in reversed(slices)]
        self.assertEqual(threads.serial_ms([{"name": "pairs"}, *events]), {"solve": (3 + 5) / 2})

    def test_amdahl(self):
        self.assertEqual([threads.fitted_share(8, two) for two in (3, 4, 5, 9)], [0, 0, 0.25, 1])
        self.assertEqual(threads.speed_up({"a": 16, "b": 2}, {"a": 0, "b": 1}, 16), 6)


class Report(unittest.TestCase):
    def test_cutting(self):
        ours = {"mesh": "elephant.off", "triangles": 1, "pieces": 1, "cut_ms": 20, "whole_ms": 250,
                "peak_mb": 1, "hit_ms": 30, "read_ms": 10, "run": 1}
        records = {"elephant.off-1-rubble": ours,
                   "elephant.off-1-cgal": {"ms": 5000, "matched": 1, "peak_mb": 1, "run": 1}}
        self.assertEqual(list(outcomes(cutting.tabulate(OPTIONS, records)).values()),
                         [["250", "met"], ["20.0", "**missed**"], *[["–", "not measured"]] * 2,
                          ["3.00 (elephant.off)", "**missed**"]])

    def test_limits(self):
        self.assertEqual([Goal("", {"": 2}, comparison, 2).verdict()
                          for comparison in ("at least", "at most", "under")],
                         ["met", "met", "**missed**"])
        self.assertEqual(Goal("", {"": float("nan")}, "under", 2).verdict(), "**missed**")

    def test_only_what_is_between_its_markers_is_rewritten(self):
        page = "a\n<!-- bench x -->\n\n{}\n\n<!-- end -->\nb\n<!-- bench y -->\nc\n<!-- end -->"
        self.assertEqual(filled(page.format("old"), {"x": "new"}), page.format("new"))

    def test_one_part_updates_its_own_goals_and_keeps_the_rest(self):
        def goals(**values):
            return goal_table([Goal(name, {"": value}, "under", 5)
                               for name, value in values.items()])

        page = f"<!-- bench goals -->\n\n{goals(a=1, b=2)}\n\n<!-- end -->"
        self.assertEqual(updated_goals(page, goals(a=700, c=3)), goals(a=700, b=2, c=3))
