import sys

from harness import ROOT, ProgramTest, box_obj


class Smash(ProgramTest):
    def test_the_demo(self):
        self.judge(sys.executable, ROOT / "scripts/gate.py", "gate.obj")
        self.assertNotIn("Rescaled", self.check_smash("gate.obj"))
        self.assertIn("out/gate-smashed.html", self.files())

    def test_a_mesh_in_millimetres_is_rescaled(self):
        self.write('a "post" $1.obj', box_obj(300, 900, 300))
        self.assertIn("Rescaled the mesh from 900 m to 2 m", self.check_smash('a "post" $1.obj'))

    def test_a_slab_that_lies_flat_breaks_too(self):
        self.write("slab.obj", box_obj(2, 0.15, 2))
        self.check_smash("slab.obj")

    def test_the_scene_repeats_how_the_mesh_was_imported(self):
        self.write("a.obj", "o post\n" + box_obj(300, 300, 900, faces=5) + "o sign\nf 1 4 7\n")
        output = self.rubble("smash", "a.obj", "--scale", 0.001, "--up", "z", "--skip", "s*")
        self.assertIn("Repaired: a.obj: ", output)
        self.assertNotIn("Rescaled", output)
        self.assertIn(self.bake(self.folder / "a-smashed.json", "--no-cache")["state_hash"], output)

    def test_an_edited_scene_is_kept(self):
        self.write("box.obj", box_obj(1, 2, 0.2))
        self.rubble("smash", "box.obj")
        scene = self.folder / "box-smashed.json"
        original = scene.read_text()
        scene.write_text(original + "// edited")
        self.assertIn("box-smashed.1.json", self.finish(self.start("smash", "box.obj"))[1])
        self.assertEqual(scene.read_text(), original)
        self.assertEqual((self.folder / "box-smashed.1.json").read_text(), original + "// edited")
