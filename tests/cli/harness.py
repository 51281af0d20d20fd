"""Runs the program that RUBBLE_PROGRAM names, in a folder and with a fracture cache of its own."""
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
JUDGES = ROOT / "tests/judges"
PROGRAM = os.path.abspath(os.environ.get("RUBBLE_PROGRAM", ROOT / "build/release/rubble"))


def box_obj(x=1.0, y=1.0, z=1.0, faces=6):
    corners = [f"v {i * x} {j * y} {k * z}" for i in (0, 1) for j in (0, 1) for k in (0, 1)]
    sides = ["1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4"]
    return "\n".join(corners + [f"f {side}" for side in sides[:faces]]) + "\n"


def read_scene(path):
    return json.loads(re.sub(r"(^|\s)//.*", "", path.read_text()))


class ProgramTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="rubble-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name) / "work"
        self.folder.mkdir()
        self.cache_folder = Path(scratch.name) / "cache"
        self.cache_limit = ""

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def files(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))

    def start(self, *arguments, **options):
        environment = {**os.environ, "RUBBLE_CACHE_DIR": str(self.cache_folder), "TERM": "xterm",
                       "RUBBLE_CACHE_LIMIT": self.cache_limit}
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen([PROGRAM, *map(str, arguments)], cwd=self.folder, text=True,
                                   errors="replace", env=environment, **options)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, code=0):
        output, errors = process.communicate(timeout=900)
        self.assertEqual(process.returncode, code, f"{process.args}\n{output}\n{errors}")
        return output, errors

    def rubble(self, *arguments):
        return self.finish(self.start(*arguments))[0]

    def rubble_json(self, *arguments):
        return json.loads(self.rubble(*arguments, "--json"))

    def refused(self, code, words, *arguments):
        """The program must say so on standard error, and leave no file."""
        before = self.files()
        output, errors = self.finish(self.start(*arguments), code)
        self.assertEqual(output, "")
        self.assertIn(words, errors)
        self.assertEqual(self.files(), before)

    def bake(self, scene, *options):
        """Returns the report."""
        path = scene if isinstance(scene, Path) else self.write("scene.json", scene)
        self.rubble("bake", path, "-o", "baked.rcache", "--report", "report.json", *options)
        return json.loads((self.folder / "report.json").read_text())

    def judge(self, *command):
        result = subprocess.run(list(map(str, command)), cwd=self.folder, capture_output=True,
                                text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def check_pieces(self, glb, *volume):
        return json.loads(self.judge(sys.executable, JUDGES / "check_pieces.py", glb, *volume))

    def validate_gltf(self, glb):
        self.judge("node", JUDGES / "validate_gltf.js", glb)

    def check_smash(self, mesh):
        """Smashes a mesh, checks what must be true of any, and returns what was printed."""
        output = self.rubble("smash", mesh, "-o", "out")
        scene_path = self.folder / "out" / f"{Path(mesh).stem}-smashed.json"
        self.validate_gltf(scene_path.with_suffix(".glb"))
        report = self.bake(scene_path, "--no-cache")
        self.assertIn(report["state_hash"], output)

        pieces = report["destructibles"][0]["pieces"]
        self.assertGreater(len({piece["cluster"] for piece in pieces}), 20)
        self.assertEqual([part for part in pieces + report["bodies"]
                          if not (part["sleeping"] or part.get("fixed"))], [])

        scene = read_scene(scene_path)
        size = max(self.rubble_json("info", mesh)["size"]) * scene["destructibles"][0]["scale"][0]
        near = sum(piece["mass"] for piece in pieces
                   if max(map(abs, piece["center"])) < 1.5 * size and piece["center"][1] > 0)
        self.assertGreater(near, 0.9 * sum(piece["mass"] for piece in pieces))

        unhit = scene_path.with_name("unhit.json")
        unhit.write_text(json.dumps({**scene, "bodies": [], "duration": scene["duration"] / 8}))
        self.assertEqual(self.bake(unhit)["destructibles"][0]["broken_bonds"], 0)
        return output
