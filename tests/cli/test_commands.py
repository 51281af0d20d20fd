"""Arguments, exit codes, files and signals."""
import functools
import json
import os
import pty
import resource
import signal
import time

from harness import ProgramTest, box_obj

FALLING_BALL = {"ground": False, "bodies": [{"shape": {"type": "sphere"}}]}


class Usage(ProgramTest):
    def test_every_command_has_help_with_an_example(self):
        for command in ("smash", "fracture", "bake", "export", "view", "info", "cache"):
            self.assertIn(command, self.rubble("--help"))
            text = self.rubble(command, "--help")
            self.assertIn(f"Example:\n  rubble {command} ", text)
            self.assertIn("--threads", text)

    def test_wrong_usage_exits_with_2(self):
        fracture = ("fracture", "box.obj", "-o", "box.rgc")
        self.refused(2, "Usage")
        self.refused(2, "unknown command shatter", "shatter")
        self.refused(2, "--output is required", "fracture", "box.obj")
        self.refused(2, "--peices", *fracture, "--peices", 5)
        self.refused(2, "--pieces or --sites, not both",
                     *fracture, "--pieces", 5, "--sites", "sites.txt")
        for option, value in (("--pieces", 0), ("--pieces", 2.5), ("--pieces", 2**32 + 5),
                              ("--seed", -1), ("--threads", "two"), ("--sites", ""),
                              ("--scale", 0), ("--scale", "nan"), ("--up", "w"), ("--output", "-"),
                              ("--roughness", "0,5"), ("--interior-color", "red"),
                              ("--refracture", "5-3"), ("--refracture", "1,")):
            self.refused(2, option, *fracture, option, value)
        self.refused(2, 'did you mean "radial"?', *fracture, "--pattern", "radail")
        self.refused(2, "--axis: the uniform pattern does not use it; it needs --pattern radial or",
                     *fracture, "--axis", "x")
        self.refused(2, "--center: expected x,y,z", *fracture, "--pattern", "impact", "--center", 1)
        self.refused(2, "excludes", *fracture, "--refracture", 1, "--scale", 2)
        self.refused(2, "--simd", "bake", "a.json", "-o", "a.rcache", "--simd", "mmx")

    def test_bad_input_exits_with_1_and_names_the_file(self):
        self.write("open.obj", box_obj(faces=5))
        self.write("junk.rgc", "junk")
        self.write("junk.rcache", "junk")
        self.write("typo.json", '{\n"durtion": 1}')
        self.write("lost.json", {"destructibles": [{"mesh": "lost.obj"}]})
        self.refused(1, "lost.obj", "fracture", "lost.obj", "-o", "a.rgc")
        self.refused(1, "open.obj", "fracture", "open.obj", "-o", "a.rgc", "--strict")
        self.refused(1, "lost.obj", "smash", "lost.obj", "-o", "out")
        self.refused(1, "x.glb: cannot create the folder", "smash", "open.obj", "-o", "x.glb")
        self.refused(1, "(.rgc), a cache (.rcache) or a mesh (.obj", "info", "typo.json")
        self.refused(1, "junk.rgc: it is not a PNG",
                     "fracture", "open.obj", "-o", "a.rgc", "--interior-texture", "junk.rgc")
        self.refused(1, "open.obj", "export", "open.obj", "-o", "a.glb")
        self.refused(1, "junk.rgc", "export", "junk.rgc", "-o", "a.glb")
        self.refused(1, "junk.rcache", "info", "junk.rcache")
        self.refused(1, "typo.json:2: durtion", "bake", "typo.json", "-o", "a.rcache")
        self.refused(1, "lost.json:1: destructibles[0]: lost.obj",
                     "bake", "lost.json", "-o", "a.rcache")

    def test_an_input_is_never_replaced(self):
        mesh = self.write("box.obj", box_obj())
        os.link(mesh, self.folder / "box-smashed.glb")
        self.refused(1, "would replace box.obj", "fracture", "box.obj", "-o", "./box.obj")
        self.refused(1, "would replace box.obj", "smash", "box.obj")
        self.assertEqual(mesh.read_text(), box_obj())


class Fracture(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("box.obj", box_obj(1, 2, 3))

    def fracture(self, *options):
        return self.rubble_json("fracture", "box.obj", "-o", "box.rgc", *options)

    def test_fracture_info_and_export_agree(self):
        made = self.fracture("--pieces", 40)
        self.assertEqual((made["pieces"], made["cached"], made["repairs"]), (40, False, []))
        self.assertAlmostEqual(made["volume"], 6, places=4)
        self.assertLessEqual({"import", "repair", "cut", "hulls", "write", "total"},
                             set(made["ms"]))
        info = self.rubble_json("info", "box.rgc")
        self.assertEqual((info["pieces"], info["bonds"]), (40, made["bonds"]))
        self.rubble("export", "box.rgc", "-o", "box.glb")
        self.assertEqual(self.check_pieces("box.glb", 6)["pieces"], 40)
        self.refused(1, "box.xyz", "export", "box.rgc", "-o", "box.xyz")

    def test_info_counts_the_chunks_of_each_level(self):
        self.fracture("--pieces", 64, "--levels", 3)
        info = self.rubble_json("info", "box.rgc")
        self.assertEqual((info["levels"], info["level_1_chunks"], info["level_2_chunks"]),
                         (3, 16, 4))

    def test_info_diagnoses_a_mesh(self):
        info = self.rubble_json("info", "box.obj")
        self.assertEqual((info["closed"], info["volume"], info["size"]), (True, 6, [1, 2, 3]))
        self.write("open.obj", box_obj(faces=5))
        self.assertRegex(self.rubble("info", "open.obj"), r"closed +no\nopen edges +4\n")

    def test_repairs_are_foretold_and_reported(self):
        self.write("open.obj", box_obj(faces=5))
        (repair,) = self.rubble_json("info", "open.obj")["repairs"]
        self.assertIn(repair, self.rubble("info", "open.obj"))
        self.assertIn(f"Repaired: {repair}", self.rubble("fracture", "open.obj", "-o", "a.rgc"))
        self.write("a.json", {"duration": 0.02, "destructibles": [{"mesh": "open.obj"}]})
        self.assertIn(f"Repaired: open.obj: {repair}",
                      self.rubble("bake", "a.json", "-o", "a.rcache"))

    def test_parts_are_listed_chosen_scaled_and_turned(self):
        self.write("box.obj", "o wall\n" + box_obj(10, 20, 30) + "o sign\nv 50 0 0\nf 1 3 9\n")
        self.assertEqual(self.rubble_json("info", "box.obj", "--scale", 0.1, "--up", "z")["parts"],
                         [{"name": "wall", "triangles": 12, "size": [1, 3, 2]},
                          {"name": "sign", "triangles": 1, "size": [5, 0, 2]}])
        self.assertRegex(self.rubble("info", "box.obj"), r"wall +12 triangles +10 x 20 x 30 m")
        made = self.fracture("--scale", 0.1, "--only", "wall", "--only", "s*", "--skip", "sign")
        self.assertAlmostEqual(made["volume"], 6, places=4)
        self.refused(1, 'the parts are "sign", "wall"', "info", "box.obj", "--only", "wal1")

    def test_chosen_pieces_are_fractured_again(self):
        self.fracture("--pattern", "slice", "--axis", "z", "--pieces", 6)
        again = ("fracture", "box.rgc", "-o", "finer.rgc", "--pieces", 4)
        self.refused(1, "--refracture", *again)
        self.refused(1, "no piece 6; they are 0 to 5", *again, "--refracture", "2-6")
        made = self.rubble_json(*again, "--refracture", "0,3-4,4")
        self.assertEqual(made["pieces"], 3 + 3 * 4)
        self.rubble("export", "finer.rgc", "-o", "finer.glb")
        self.check_pieces("finer.glb", 6)

    def test_the_fracture_cache_is_shown_capped_and_cleared(self):
        self.assertEqual(self.rubble_json("cache")["entries"], 0)
        self.fracture()
        (entry,) = self.cache_folder.iterdir()
        size = entry.stat().st_size
        self.assertEqual(self.rubble_json("cache"), {
            "folder": str(self.cache_folder), "entries": 1, "size_bytes": size,
            "limit_bytes": 2**31})
        self.cache_limit = f"{2.5 * size / 1024} KB"
        command = ("fracture", "box.obj", "--seed")
        for process in [self.start(*command, i, "-o", f"{i}.rgc") for i in range(2, 8)]:
            self.assertEqual(self.finish(process)[1], "")
        self.assertEqual(len(list(self.cache_folder.iterdir())), 2)
        self.assertEqual(self.rubble_json("cache", "--clear")["removed"], 2)
        self.assertEqual(list(self.cache_folder.iterdir()), [])
        self.cache_limit = "lots"
        self.refused(2, "RUBBLE_CACHE_LIMIT", "cache")

    def test_sites_come_from_a_file(self):
        self.write("sites.txt", "0.5 0.25 1.5\n0.5 0.75 1.5\n")
        report = self.bake({"duration": 0.02, "material": {"density": 1}, "destructibles": [
            {"mesh": "box.obj", "fracture": {"sites": "sites.txt"}}]})
        masses = sorted(round(piece["mass"], 4) for piece in report["destructibles"][0]["pieces"])
        self.assertEqual(masses, [1.5, 4.5])
        self.assertEqual(self.fracture("--sites", "sites.txt")["pieces"], 2)

    def test_the_fracture_cache_is_used_unless_refused(self):
        self.assertFalse(self.fracture("--no-cache")["cached"])
        self.assertFalse(self.cache_folder.exists())
        runs = [(), (), ("--seed", 2), ("--no-cache",)]
        self.assertEqual([self.fracture(*run)["cached"] for run in runs],
                         [False, True, False, False])

    def test_several_processes_share_one_fracture_cache(self):
        command = ("fracture", "box.obj", "--pieces", 1000, "--json", "-o")
        for process in [self.start(*command, f"{i}.rgc") for i in range(6)]:
            self.assertEqual(self.finish(process)[1], "")
        self.assertTrue(json.loads(self.rubble(*command, "cached.rgc"))["cached"])
        self.rubble(*command, "fresh.rgc", "--no-cache", "--threads", 1)
        self.assertEqual(len({path.read_bytes() for path in self.folder.glob("*.rgc")}), 1)
        self.assertEqual(sum(path.is_file() for path in self.cache_folder.rglob("*")), 1)


class Batch(ProgramTest):
    def test_failures_are_named_and_do_not_stop_the_rest(self):
        self.write("bad.obj", "junk")
        self.write("good.obj", box_obj())
        self.write("empty/notes.txt", "")
        command = ("fracture", "bad.obj", "lost.stl", "empty", "good.obj", "-o", "out")
        output, errors = self.finish(self.start(*command), 1)
        self.assertIn("1 of 4 files.\nFailed: bad.obj\nFailed: lost.stl\nFailed: empty\n", output)
        self.assertIn("bad.obj: it has no faces", errors)
        made = json.loads(self.finish(self.start(*command, "--json"), 1)[0])
        self.assertEqual((made["fractured"], made["failed"]), (1, 3))
        self.assertEqual(["error" in file for file in made["files"]], [True, True, True, False])
        self.rubble("fracture", "good.obj", "-o", "alone.rgc", "--no-cache", "--threads", 1)
        self.assertEqual((self.folder / "out/good.rgc").read_bytes(),
                         (self.folder / "alone.rgc").read_bytes())
        self.refused(1, "named like a file", "fracture", "good.obj", "bad.obj", "-o", "a.rgc")

    def test_each_input_gets_an_output_of_its_own(self):
        outputs = {"kit/a.obj": "kit-a-obj.rgc", "kit/b.obj": "b.rgc", "kit/sub/b.obj": "sub/b.rgc",
                   "old/a.obj": "old-a-obj.rgc", "x/v1/c.obj": "v1-c-obj-5.rgc",
                   "y/v1/C.obj": "v1-C-obj-6.rgc"}
        for volume, name in enumerate(outputs, 1):
            self.write(name, box_obj(volume))
        self.write("kit/._a.obj", "junk")
        made = self.rubble_json("fracture", "kit/", "./kit/b.obj", "old/a.obj", "x/v1/c.obj",
                                "y/v1/C.obj", "-o", "out", "--pieces", 5, "--threads", 3)
        self.assertEqual({file["input"]: file["output"][4:] for file in made["files"]}, outputs)
        for volume, name in enumerate(outputs.values(), 1):
            self.assertAlmostEqual(self.rubble_json("info", f"out/{name}")["volume"], volume, 4)


class Process(ProgramTest):
    BAKE = ("bake", "scene.json", "-o", "a.rcache")

    def test_a_signal_leaves_the_earlier_output_and_no_temporary_file(self):
        self.write("scene.json", {**FALLING_BALL, "gravity": [0, 0, 0], "duration": 160000})
        earlier = self.write("a.rcache", "earlier")
        for number in (signal.SIGINT, signal.SIGTERM):
            process = self.start(*self.BAKE, "--report", "report.json",
                                 preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            while process.poll() is None and len(self.files()) == 2:
                time.sleep(0.01)
            process.send_signal(number)
            self.assertIn("interrupted", self.finish(process, -number)[1])
            self.assertEqual(self.files(), ["a.rcache", "scene.json"])
            self.assertEqual(earlier.read_text(), "earlier")

    def test_a_failed_write_leaves_the_earlier_output(self):
        self.write("scene.json", FALLING_BALL)
        earlier = self.write("a.rcache", "earlier")
        process = self.start(
            *self.BAKE, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertIn("a.rcache: cannot write", self.finish(process, 1)[1])
        self.assertEqual(self.files(), ["a.rcache", "scene.json"])
        self.assertEqual(earlier.read_text(), "earlier")

    def test_no_output_is_replaced_unless_all_can_be(self):
        names = ["a.rcache", "report.json", "trace.json"]
        command = (*self.BAKE, "--report", names[1], "--trace", names[2])
        box = {"shape": {"type": "box"}}
        for largest, scene in (
                (names[0], {"duration": 0.01,
                            "destructibles": [{**box, "fracture": {"pieces": 9}}]}),
                (names[1], {"duration": 0.01, "ground": False,
                            "bodies": [{**box, "position": [2 * i, 0, 0]} for i in range(99)]}),
                (names[2], {"duration": 1})):
            self.write("scene.json", scene)
            self.rubble(*command)
            limit = (self.folder / largest).stat().st_size * 9 // 10
            earlier = [self.write(name, "earlier") for name in names]
            process = self.start(*command, preexec_fn=functools.partial(
                resource.setrlimit, resource.RLIMIT_FSIZE, (limit, limit)))
            self.assertIn(f"{largest}: cannot write: File too large", self.finish(process, 1)[1])
            self.assertEqual(self.files(), sorted([*names, "scene.json"]))
            self.assertEqual([path.read_text() for path in earlier], ["earlier"] * 3)

    def test_the_progress_bar_shows_only_on_a_terminal(self):
        self.write("scene.json", {**FALLING_BALL, "duration": 0.1})
        self.assertEqual(self.finish(self.start(*self.BAKE))[1], "")
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        output, _ = self.finish(self.start(*self.BAKE, stderr=terminal))
        os.close(terminal)
        self.assertRegex(os.read(screen, 4096), rb"simulate +\[")
        self.assertNotIn("%", output)
