"""Real meshes, from the folder that RUBBLE_MESHES names."""
import csv
import os
from pathlib import Path

from harness import ProgramTest

MESHES = Path(os.environ["RUBBLE_MESHES"]).resolve()
NEEDS_REPAIR = {"oblong-shuffled.off"}


class RealMeshes(ProgramTest):
    def test_every_closed_mesh_fractures_into_sound_pieces(self):
        with open(MESHES / "INDEX.tsv", encoding="utf-8") as index:
            volumes = {row["file"]: row["volume_m3"]
                       for row in csv.DictReader(index, delimiter="\t")
                       if row["volume_m3"] and row["file"] not in NEEDS_REPAIR}
        self.assertTrue(volumes)
        for name, volume in volumes.items():
            for sites in (50, 1000):
                with self.subTest(mesh=name, sites=sites):
                    made = self.rubble_json("fracture", MESHES / name, "-o", "a.rgc",
                                            "--pieces", sites, "--no-cache")
                    self.assertGreaterEqual(made["pieces"], sites - made["merged_slivers"])
                    self.rubble("export", "a.rgc", "-o", "a.glb")
                    self.assertEqual(self.check_pieces("a.glb", volume)["pieces"], made["pieces"])

    def test_smash(self):
        for name in ("barrel.glb", "halloween/arch.gltf", "nefertiti-lowres.obj",
                     "dungeon_wall_arched.glb"):
            with self.subTest(mesh=name):
                self.check_smash(MESHES / name)
