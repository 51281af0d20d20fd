"""Runs inside_blender.py in a headless Blender that has a profile of its own."""
import os
import unittest
from pathlib import Path

from harness import PROGRAM, ProgramTest


@unittest.skipUnless(os.environ.get("RUBBLE_SLOW"), "scripts/test-all runs Blender")
class AddOn(ProgramTest):
    def test_it_works_from_its_zip(self):
        self.judge("env", f"BLENDER_USER_SCRIPTS={self.folder}",
                   f"BLENDER_USER_CONFIG={self.folder}",
                   f"RUBBLE_CACHE_DIR={self.cache_folder}", "blender", "-b", "--python-exit-code",
                   1,
                   "-P", Path(__file__).with_name("inside_blender.py"), "--", PROGRAM)
