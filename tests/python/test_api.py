"""The package against theory, and against the program."""
import dataclasses
import html
import inspect
import os
import pickle
import re
import signal
import sys
import threading
import warnings
from pathlib import Path

import numpy as np
import rubble
from harness import ROOT, ProgramTest
from rubble import values

FRAME = 1 / 60


def panel(pieces=60):
    return rubble.fracture(rubble.to_mesh(rubble.Box((2, 2, 0.1))), pieces=pieces)


def grounded():
    world = rubble.World()
    world.add_body(rubble.Plane(), motion=rubble.Motion.Static)
    return world


def run(world, steps):
    for _ in range(steps):
        world.step(FRAME)
    return f"{world.state_hash():016x}"


class Assets(ProgramTest):
    def test_arrays_describe_closed_pieces(self):
        wall = panel()
        mesh, pieces, bonds = wall.mesh(), wall.pieces(), wall.bonds()
        a, b, c = mesh.positions[mesh.triangles].astype(float).transpose(1, 0, 2)
        volumes = np.add.reduceat((a * np.cross(b, c)).sum(1) / 6, pieces["triangles"]["first"])
        np.testing.assert_allclose(volumes, pieces["volume"], rtol=1e-4)
        cut = np.linalg.norm(np.cross(b - a, c - a), axis=1) / 2 @ wall.triangle_is_interior()
        self.assertAlmostEqual(cut, 2 * bonds["area"].sum(), places=3)
        apart = np.diff(pieces["center"][bonds["pieces"]], axis=1)[:, 0]
        self.assertTrue(((apart * bonds["normal"]).sum(1) > 0).all())
        self.assertEqual(len(mesh.triangles[wall.triangle_is_interior()]),
                         wall.triangle_is_interior().sum())
        self.assertTrue(pickle.loads(pickle.dumps(wall)) == wall)
        self.assertEqual(wall.hulls()["count"].sum(), len(wall.hull_points()))
        self.assertEqual(len(rubble.refracture(wall, [3], pieces=5).pieces()), len(pieces) + 4)

    def test_each_pattern_gives_the_programs_collection(self):
        source, p = ROOT / "examples/scenes/tower.obj", rubble.patterns
        mesh = rubble.import_mesh(source)
        for pattern, flags in [
                (p.Uniform(), []), (p.Clustered(2), ["--clusters", 2]), (p.Radial(), []),
                (p.Impact((0, 1, 0), 2), ["--center", "0,1,0", "--radius", 2]), (p.Brick(), []),
                (p.Splinter(), []), (p.Slice((0, 1, 0)), ["--axis", "y"]), (p.Parts(), []),
                (p.Planes([p.Planes.Plane((0, 1, 0), (0, 1, 0))]), ["--planes", "0,1,0,0,1,0"])]:
            name = type(pattern).__name__.lower()
            self.rubble("fracture", source, "-o", "theirs.rgc", "--pattern", name, *flags)
            with warnings.catch_warnings(action="ignore"):
                ours = rubble.fracture(mesh, pattern=pattern)
            self.assertTrue(ours == rubble.load_collection(self.folder / "theirs.rgc"), name)

    def test_mistakes_are_named(self):
        box, world = rubble.to_mesh(rubble.Box()), rubble.World()
        for kind, words, call in [
                (rubble.Error, "none.obj", lambda: rubble.import_mesh("none.obj")),
                (rubble.Error, "triangle",
                 lambda: rubble.fracture(rubble.Mesh([[0] * 3], [[0, 1, 2]]))),
                (TypeError, "mesh.triangles",
                 lambda: rubble.fracture(rubble.Mesh([], [[0, -1, 2]]))),
                (TypeError, "mesh.positions", lambda: rubble.fracture(rubble.Mesh([0, 0, 0], []))),
                (TypeError, "'peices'", lambda: rubble.fracture(box, peices=3)),
                (TypeError, "pieces", lambda: rubble.fracture(box, pieces=2.5)),
                (TypeError, "material", lambda: world.add_body(rubble.Box(), material="brick")),
                (TypeError, "position", lambda: world.add_body(rubble.Box(), position=(1, 2))),
                (TypeError, "BodyId", lambda: world.body(rubble.JointId(0, 1))),
                (rubble.Error, "radius", lambda: world.add_body(rubble.Sphere(-1))),
                (rubble.Error, "destructible", lambda: world.broken_bonds(rubble.DestructibleId())),
                (rubble.Error, "gravity", lambda: rubble.World(gravity=(0, np.nan, 0))),
                (rubble.Error, "scene: bodies[0].velocty", lambda: rubble.bake(
                    {"bodies": [{"velocty": 1}]}, self.folder / "a.rcache"))]:
            with self.assertRaisesRegex(kind, re.escape(words)):
                call()
        self.assertEqual(self.files(), [])

    def test_a_repair_is_a_warning(self):
        box = rubble.to_mesh(rubble.Box())
        with self.assertWarnsRegex(rubble.InputWarning, "repaired: "):
            rubble.fracture(rubble.Mesh(box.positions, box.triangles[1:]))

    def test_a_notebook_gets_the_viewer_in_a_frame(self):
        scene = {"duration": 0.1,
                 "destructibles": [{"name": '"></iframe>', "collection": panel(5)}]}
        rubble.bake(scene, self.folder / "a.rcache")
        for shown in (panel(5), rubble.load_cache(self.folder / "a.rcache")):
            source = re.fullmatch(r'<iframe srcdoc="([^"<>]*)"[^<>]*></iframe>',
                                  shown._repr_html_())
            self.assertIn("<canvas", html.unescape(source[1]))


class Worlds(ProgramTest):
    def test_a_world_has_the_hash_of_the_same_scene_file(self):
        world = grounded()
        ball = world.add_body(rubble.Sphere(0.15), material=rubble.Material(density=7800),
                              position=(0, 1, -1), velocity=np.array([0, 0, 20]))
        part = rubble.CompoundPart(rubble.Capsule(), (0, 0.1, 0))
        door = world.add_body(rubble.Compound([part]), position=(4, 2, 0))
        wall = world.add_destructible(panel(), material=rubble.materials.brick, position=(0, 1, 0),
                                      zones=[rubble.Zone(rubble.Region.sphere(0.5), strength=2)],
                                      debris=rubble.Debris(after_break=0.2),
                                      cutting=rubble.Cutting(5))
        world.add_joint(rubble.HingeJoint((0, 0, 1), rubble.Limit(-1, 1)), b=door, anchor=(3, 2, 0))
        world.add_field(rubble.Anchor(), region=rubble.Region.below(0.05))
        world.add_field(rubble.Force(values.noise(size=2) * values.radial(90) + (0, 5, 0)))
        world.add_field(rubble.Drag())
        world.add_field(rubble.Explosion(), start=0.3)
        report = self.bake({
            "duration": 0.75,
            "bodies": [
                {"shape": {"type": "sphere", "radius": 0.15}, "material": {"density": 7800},
                 "position": [0, 1, -1], "velocity": [0, 0, 20]},
                {"name": "door", "position": [4, 2, 0], "shape": {"type": "compound", "parts": [
                    {"shape": {"type": "capsule"}, "position": [0, 0.1, 0]}]}}],
            "destructibles": [{
                "shape": {"type": "box", "size": [2, 2, 0.1]}, "fracture": {"pieces": 60},
                "material": "brick", "position": [0, 1, 0], "debris": {"after_break": 0.2},
                "cutting": {"pieces": 5},
                "zones": [{"region": {"type": "sphere", "radius": 0.5}, "strength": 2}]}],
            "joints": [{"type": "hinge", "b": "door", "anchor": [3, 2, 0], "axis": "z",
                        "limits": [-1, 1]}],
            "fields": [
                {"type": "anchor", "region": {"type": "half_space", "position": [0, 0.05, 0]}},
                {"type": "force", "value": {"type": "sum", "of": [{"type": "product", "of": [
                    {"type": "noise", "size": 2}, {"type": "radial", "magnitude": 90}]},
                                                                  [0, 5, 0]]}},
                {"type": "drag"}, {"type": "explosion", "start": 0.3}]})
        self.assertEqual(run(world, 45), report["state_hash"])
        np.testing.assert_allclose(world.body(ball).position, report["bodies"][0]["position"], 1e-6)
        self.assertEqual(world.broken_bonds(wall).sum(), report["destructibles"][0]["broken_bonds"])

        cache = rubble.load_cache(self.folder / "baked.rcache")
        self.assertEqual(cache.contents().bodies[1].shape.parts[0].shape, rubble.Capsule())
        np.testing.assert_allclose(cache.frame(45).transforms[-2, :3], world.body(ball).position,
                                   atol=1e-3)
        self.assertIn(rubble.CacheEvent.Kind.Cut, {event.kind for event in cache.events()})

    def test_queries_and_events_name_what_they_found(self):
        world = grounded()
        wall = world.add_destructible(panel(), position=(0, 1, 0))
        (hit,) = world.cast_ray(rubble.Ray((0, 1, -5), (0, 0, 1)))
        self.assertEqual(hit.what[0], wall)
        self.assertAlmostEqual(hit.distance, 4.95, places=3)
        self.assertIn(hit.what, world.overlap(rubble.Sphere(0.01), rubble.Transform(hit.position)))
        world.damage(position=hit.position, radius=0.5)
        world.step(FRAME)
        event = world.events().breaks[0]
        self.assertEqual(world.bond(wall, event.bond).broken_by, rubble.BreakCause.Damage)
        world.remove(wall)
        self.assertEqual(world.cast_ray(rubble.Ray((0, 1, -5), (0, 0, 1))), [])

    def test_the_defaults_are_those_of_the_library(self):
        for field in dataclasses.fields(rubble.Material)[:8]:
            self.assertEqual(np.float32(field.default),
                             getattr(rubble.materials.concrete, field.name))

    def test_the_stubs_name_all_that_there_is(self):
        stubs = Path(rubble.__file__).with_name("_native.pyi").read_text()
        owners = [rubble._native, *filter(inspect.isclass, vars(rubble._native).values())]
        self.assertEqual({name for owner in owners for name in vars(owner) if name[0] != "_"},
                         set(re.findall(r"(?:def|class) ([A-Za-z]\w*)", stubs)))


class Threads(ProgramTest):
    ENDLESS = {"duration": 1e5, "solver": {"sleep": False}, "bodies": [{"shape": {"type": "box"}}]}

    def test_other_threads_run_during_a_bake_and_ctrl_c_stops_it(self):
        def interrupt():
            while not any(self.folder.iterdir()):
                pass
            os.kill(os.getpid(), signal.SIGINT)

        self.addCleanup(signal.signal, signal.SIGINT,
                        signal.signal(signal.SIGINT, signal.default_int_handler))
        threading.Thread(target=interrupt, daemon=True).start()
        with self.assertRaises(KeyboardInterrupt):
            rubble.bake(self.ENDLESS, self.folder / "a.rcache")
        self.assertEqual(self.files(), [])

    def test_python_can_exit_while_a_daemon_thread_steps(self):
        self.judge(sys.executable, "-c", """
import rubble, threading, time
def spin(world=rubble.World()):
    while True:
        world.step(0.01)
threading.Thread(target=spin, daemon=True).start()
time.sleep(0.1)""")

    def test_progress_may_raise(self):
        with self.assertRaises(ZeroDivisionError):
            rubble.fracture(rubble.to_mesh(rubble.Box()), progress=lambda stage, share: 1 / 0)

    def test_threads_that_share_a_world_take_turns(self):
        worlds = grounded(), grounded()
        for world in worlds:
            world.add_destructible(panel(), position=(0, 2, 0), velocity=(0, -15, 0))
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-5)
        threads = [threading.Thread(target=run, args=(worlds[0], 20)) for _ in range(3)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        self.assertEqual(run(worlds[0], 0), run(worlds[1], 60))
