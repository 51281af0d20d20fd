"""The `view` command. tests/viewer looks at its pages."""
import os
import pty
import time
from unittest import mock

from harness import ProgramTest, box_obj

SCENE = {"duration": 0.1, "bodies": [{"shape": {"type": "sphere"}, "position": [0, 2, 0]}]}


class View(ProgramTest):
    def setUp(self):
        super().setUp()
        self.bake(SCENE)

    def test_the_page_repeats_and_keeps_the_licence(self):
        self.assertIn("Wrote baked.html", self.rubble("view", "baked.rcache"))
        self.rubble("export", "baked.rcache", "-o", "again.html", "--threads", 1)
        page = (self.folder / "baked.html").read_bytes()
        self.assertTrue(page == (self.folder / "again.html").read_bytes())
        self.assertRegex(page, rb"Copyright .* three\.js authors\s+Permission is hereby granted")

    def test_bad_input_is_refused(self):
        self.write("box.obj", box_obj())
        self.write("short.json", {"step_ms": {"each": [1, 2]}})
        self.write("words.json", {"step_ms": {"each": ["slow"]}})
        self.rubble("fracture", "box.obj", "-o", "box.rgc", "--pieces", 2)
        self.refused(1, "box.obj: only a collection", "view", "box.obj")
        self.refused(1, "lost.rcache", "view", "lost.rcache")
        self.refused(1, "must end in .html", "view", "baked.rcache", "-o", "a.glb")
        self.refused(1, "takes no report", "view", "box.rgc", "--report", "report.json")
        for report, words in (("scene.json", "scene.json: it is not a bake's report"),
                              ("short.json", "2 step times are of another bake"),
                              ("words.json", "words.json:1: "), ("lost.json", "lost.json")):
            self.refused(1, words, "view", "baked.rcache", "--report", report)

    def test_a_browser_opens_only_for_someone_at_a_screen(self):
        opener = self.write("bin/xdg-open", '#!/bin/sh\nprintf "%s\\n" "$@" >> opened\n')
        opener.chmod(0o755)
        opened = self.write("opened", "")
        master, terminal = pty.openpty()
        self.addCleanup(os.close, master)
        self.addCleanup(os.close, terminal)

        def view(page, *flags, display=":9", path=opener.parent, **streams):
            with mock.patch.dict(os.environ, PATH=str(path), DISPLAY=display, WAYLAND_DISPLAY=""):
                return self.finish(self.start("view", "baked.rcache", "-o", page, *flags,
                                              **streams))[1]

        view("piped.html")
        view("blind.html", display="", stdout=terminal)
        view("unwanted.html", "--no-open", stdout=terminal)
        self.assertIn("cannot open a browser", view("a.html", path=self.folder, stdout=terminal))
        view("a $b; c.html", stdout=terminal)
        deadline = time.monotonic() + 60
        while not opened.read_text() and time.monotonic() < deadline:
            time.sleep(0.01)
        self.assertEqual(opened.read_text(), f"{self.folder.resolve()}/a $b; c.html\n")
