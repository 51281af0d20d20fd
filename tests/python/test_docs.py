"""The examples of docs/python.md and docs/farm.md, run as they are printed."""
import os
import re
import shutil
import sys

from harness import ROOT, ProgramTest, box_obj


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


class Pages(ProgramTest):
    def setUp(self):
        super().setUp()
        os.environ["RUBBLE_CACHE_DIR"] = str(self.cache_folder)

    def test_python_gives_the_command_lines_hash(self):
        self.write("wall.obj", box_obj(2, 2, 0.2))
        examples = blocks("python.md", "python")
        self.assertLessEqual(len([line for line in examples[0].splitlines() if line]), 10)
        printed = self.judge(sys.executable, "-c", "\n".join(examples))
        report = self.bake({
            "duration": 2,
            "destructibles": [{"mesh": "wall.obj", "fracture": {"pieces": 200, "seed": 7},
                               "material": "brick"}],
            "bodies": [{"shape": {"type": "sphere", "radius": 0.15}, "material": {"density": 7800},
                        "position": [1, 1, -2], "velocity": [0, 0, 20]}]})
        self.assertGreater(report["destructibles"][0]["broken_bonds"], 20)
        self.assertEqual(printed.strip(), report["state_hash"])
        self.rubble("export", "baked.rcache", "-o", "baked.glb")
        self.assertGreater((self.folder / "wall.glb").stat().st_size,
                           0.99 * (self.folder / "baked.glb").stat().st_size)

    def test_farm(self):
        self.write("assets/crate.obj", box_obj())
        shutil.copy(ROOT / "examples/scenes/wall.json", self.folder)
        self.judge("bash", "-ec", blocks("farm.md", "sh")[0])
        table = self.judge(sys.executable, self.write("run.py", blocks("farm.md", "python")[0]))
        self.assertIn("3 done, 0 skipped, 0 failed", table)
        for name in ("fractured/crate.rgc", "shots/wall-2-30.rcache", "shots/summary.csv",
                     "shots/wall-stone.rcache", "coarse/crate.rgc"):
            self.assertIn(name, self.files())
