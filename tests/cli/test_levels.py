"""Shapes, keyframes, joints, filters, events and traces, from scene files."""
import json
import math
import struct
import zlib

from harness import ROOT, ProgramTest, box_obj, read_scene

BOX = {"type": "box"}
BALL = {"type": "sphere", "radius": 0.25}
SPACE = {"gravity": [0, 0, 0], "ground": False}
WRECKING_BALL = ROOT / "examples/scenes/wrecking_ball.json"


def grey_png(rows):
    """With 16 bits to a pixel."""
    def chunk(kind, data):
        body = kind + data
        return struct.pack(">I", len(data)) + body + struct.pack(">I", zlib.crc32(body))

    pixels = b"".join(struct.pack(f">B{len(row)}H", 0, *row) for row in rows)
    return (b"\x89PNG\r\n\x1a\n"
            + chunk(b"IHDR", struct.pack(">IIBBBBB", len(rows[0]), len(rows), 16, 0, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(pixels)) + chunk(b"IEND", b""))


def rotated(quaternion, v):
    def cross(a, b):
        return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]

    once = cross(quaternion[:3], v)
    twice = cross(quaternion[:3], once)
    return [x + 2 * (quaternion[3] * a + b) for x, a, b in zip(v, once, twice)]


def heights(report):
    return [body["position"][1] for body in report["bodies"]]


class SceneTest(ProgramTest):
    def near(self, found, expected, tolerance):
        self.assertLess(math.dist(found, expected), tolerance, f"{found} is not {expected}")

    def bad(self, words, scene, *options):
        self.write("a.json", scene)
        self.refused(1, words, "bake", "a.json", "-o", "a.rcache", *options)


class Shapes(SceneTest):
    def test_each_rests_at_its_height_and_is_exported(self):
        self.write("scenes/box.obj", box_obj())
        on_side = [0, 0, 0.7071, 0.7071]
        cases = [
            ({"type": "capsule", "radius": 0.2, "length": 1}, on_side, 0.2),
            ({"type": "tapered_capsule", "bottom_radius": 0.3, "top_radius": 0.3}, on_side, 0.3),
            ({"type": "mesh", "file": "box.obj", "scale": [1, -0.5, 1]}, None, 0.5),
            ({"type": "convex", "file": "box.obj", "import": {"scale": 0.4}, "scale": -1},
             None, 0.4),
            ({"type": "compound", "parts": [
                {"shape": BALL},
                {"shape": {"type": "convex", "file": "box.obj"}, "position": [-0.5, -0.7, -0.5]}]},
             None, 0.7)]
        report = self.bake(self.write("scenes/a.json", {"duration": 1.5, "bodies": [
            {"shape": shape, "rotation": rotation or [0, 0, 0, 1], "position": [3 * i, 0.8, 0]}
            for i, (shape, rotation, _) in enumerate(cases)]}))
        self.near(heights(report), [height for _, _, height in cases], 0.02)
        self.assertEqual({"joints", "overlaps", "contacts"} & set(report), set())
        self.rubble("export", "baked.rcache", "-o", "a.glb")
        self.validate_gltf("a.glb")

    def test_terraces_from_heights_an_image_and_triangles_are_alike(self):
        rows = [[0, 0], [0, 0], [1, 1], [1, 1]]
        (self.folder / "h.png").write_bytes(grey_png([[200 * h for h in row] for row in rows]))
        shapes = [
            {"type": "height_field", "size": [4, 12], "heights": rows},
            {"type": "height_field", "size": [4, 12], "file": "h.png", "height": 65535 / 200},
            {"type": "mesh", "triangles": [[0, 1, 2], [3, 4, 5]], "vertices": [
                [-4, 0, -2], [4, 0, -2], [0, 0, -8], [-4, 1, 2], [4, 1, 2], [0, 1, 8]]}]
        for shape in shapes:
            report = self.bake({"duration": 1.5, "ground": False, "bodies": [
                {"shape": shape, **({"motion": "static"} if shape["type"] == "mesh" else {})},
                {"shape": BOX, "position": [0, 2, -4]}, {"shape": BOX, "position": [0, 2, 4]}]})
            self.near(heights(report), [0, 0.5, 1.5], 0.02)

    def test_an_open_dynamic_mesh_is_repaired_with_one_warning(self):
        self.write("open.obj", box_obj(faces=5))
        self.write("a.json", {"duration": 1, "bodies": [
            {"shape": {"type": "mesh", "file": "open.obj"}, "position": [3 * i, 0.2, 0]}
            for i in range(3)]})
        output, errors = self.finish(
            self.start("bake", "a.json", "-o", "a.rcache", "--report", "-"))
        self.assertEqual(errors.count("open.obj was repaired"), 1, errors)
        self.near(heights(json.loads(output)), [0, 0, 0], 0.02)

    def test_they_can_be_fractured(self):
        self.write("box.obj", box_obj())
        volumes = [({"type": "capsule", "radius": 0.5, "length": 2}, math.pi * (0.5 + 1 / 6)),
                   ({"type": "mesh", "file": "box.obj", "scale": 2}, 8),
                   ({"type": "compound", "parts": [
                       {"shape": BOX}, {"shape": BOX, "position": [0.5, 0.5, 0.5]}]}, 1.875)]
        report = self.bake({**SPACE, "duration": 0.1, "material": {"density": 1}, "destructibles": [
            {"shape": shape, "position": [5 * i, 0, 0], "fracture": {"pieces": 8}}
            for i, (shape, _) in enumerate(volumes)]})
        self.near([sum(piece["mass"] for piece in d["pieces"]) for d in report["destructibles"]],
                  [volume for _, volume in volumes], 0.01)

    def test_faults_name_their_place(self):
        self.write("flat.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nf 1 2 4 3\n")
        field = {"type": "height_field", "size": [1, 1]}
        for words, shape in [
            ("a.json:1: bodies[0].shape: none.obj", {"type": "mesh", "file": "none.obj"}),
            ("flat.obj: a convex shape is flat", {"type": "convex", "file": "flat.obj"}),
            ('it needs "file" or "vertices"', {"type": "mesh"}),
            ("not both", {"type": "convex", "file": "flat.obj", "points": []}),
            ("triangles[0][2]: must be a whole number from 0 to 2",
             {"type": "mesh", "vertices": [[0, 0, 0]] * 3, "triangles": [[0, 1, 3]]}),
            ("heights[1]: this row has 3", {**field, "heights": [[0, 0], [0, 0, 0]]}),
            ("at least 2 rows", {**field, "heights": []}),
            ("flat.obj: it is not a PNG", {**field, "file": "flat.obj", "height": 1}),
            ("parts[0].shape.type: a part must be",
             {"type": "compound", "parts": [{"shape": {"type": "plane"}}]}),
            ('did you mean "height_field"?', {"type": "heightfield"}),
        ]:
            self.bad(words, {"bodies": [{"shape": shape}]})
        hill = {**field, "heights": [[0, 0], [0, 1]]}
        self.bad("cannot be dynamic", {"bodies": [{"shape": hill, "motion": "dynamic"}]})
        self.bad("cannot be fractured", {"destructibles": [{"shape": hill}]})
        self.bad("that would replace flat.obj",
                 {"bodies": [{"shape": {"type": "mesh", "file": "flat.obj"}}]},
                 "--report", "flat.obj")


class Motion(SceneTest):
    def test_keyframes_are_followed_evenly_the_short_way_and_held(self):
        def about_y(angle):
            return [0, math.sin(angle / 2), 0, math.cos(angle / 2)]

        keyframes = [{"time": 0.5, "position": [1, 0, 0]},
                     {"time": 1.5, "position": [1, 4, 0], "rotation": about_y(2.8 - 2 * math.pi)}]
        for duration, share in ((0.25, 0), (0.75, 0.25), (1.4, 0.9), (2, 1)):
            (body,) = self.bake({**SPACE, "duration": duration,
                                 "bodies": [{"shape": BOX, "keyframes": keyframes}]})["bodies"]
            self.near(body["position"], [1, 4 * share, 0], 1e-4)
            self.near([math.copysign(1, body["rotation"][3]) * x for x in body["rotation"]],
                      about_y(2.8 * share), 1e-4)

    def test_a_keyframed_platform_carries_its_load(self):
        report = self.bake({"duration": 4, "ground": False, "bodies": [
            {"shape": {"type": "box", "size": [4, 1, 4]},
             "keyframes": [{"time": 1.5}, {"time": 3.5, "position": [1, 0.5, 0]}]},
            {"shape": BOX, "position": [0, 1, 0]}]})
        self.near(report["bodies"][1]["position"], [1, 1.5, 0], 0.05)

    def test_damping_and_rolling_resistance_slow_things(self):
        moving = {"velocity": [1, 0, 0], "angular_velocity": [0, 1, 0], "shape": BOX,
                  "damping": {"linear": 0.5, "angular": 1}}
        report = self.bake({**SPACE, "duration": 1, "bodies": [moving], "destructibles": [
            {**moving, "position": [0, 5, 0], "fracture": {"pieces": 1}}]})
        for thing in report["bodies"] + report["destructibles"][0]["pieces"]:
            self.near([thing["velocity"][0], thing["angular_velocity"][1]],
                      [math.exp(-0.5), math.exp(-1)], 0.01)
        free, held = self.bake({"duration": 3, "bodies": [
            {"shape": BALL, "position": [0, 0.25, z], "velocity": [1, 0, 0],
             "material": {"rolling_resistance": z / 10}} for z in (0, 1)]})["bodies"]
        self.near([free["velocity"][0], held["velocity"][0]], [5 / 7, 0], 0.02)

    def test_every_broad_phase_gives_the_same_bits(self):
        pile = [{"shape": BOX, "position": [0.3 * i, 0.6 + 1.1 * i, 0]} for i in range(6)]
        reports = [self.bake({"duration": 2, "solver": {"broad_phase": name}, "bodies": pile})
                   for name in ("tree", "grid", "hybrid")]
        self.assertEqual(len({report["state_hash"] for report in reports}), 1)

    def test_layers_go_by_name_or_number(self):
        shelf = {"shape": {"type": "box", "size": [20, 2, 2]}, "motion": "static",
                 "position": [0, 1, 0], "filter": {"layers": "shelf"}}
        sets = ["all", ["default", "shelf"], "default", [0, 1]]  # A name never takes a number's.
        report = self.bake({"duration": 1.5, "bodies": [shelf] + [
            {"shape": BOX, "position": [2 * i, 2.5, 0], "filter": {"collides_with": layers}}
            for i, layers in enumerate(sets)]})
        self.near(heights(report), [1, 2.5, 2.5, 0.5, 0.5], 0.02)

    def test_faults_name_their_place(self):
        for words, keys in [
            ("keyframes[1].time: must be later", {"keyframes": [{"time": 1}, {"time": 1}]}),
            ("at least one keyframe", {"keyframes": []}),
            ('motion: a body with "keyframes"', {"keyframes": [{"time": 0}], "motion": "dynamic"}),
            ("velocity from them", {"keyframes": [{"time": 0}], "velocity": [1, 0, 0]}),
            ("a sensor cannot be dynamic", {"sensor": True, "motion": "dynamic"}),
            ('did you mean "debris"?', {"filter": {"layers": "debris", "collides_with": "debri"}}),
            ("from 0 to 31", {"filter": {"layers": 32}}),
            ("at most 32 layers", {"filter": {"layers": [f"n{i}" for i in range(32)]}}),
        ]:
            self.bad(words, {"bodies": [{"shape": BOX, **keys}]})


class Joints(SceneTest):
    def test_each_type_holds_drives_stops_or_breaks(self):
        joints = [
            {"type": "fixed"},
            {"type": "ball", "anchor": [3, 2, 0]},
            {"type": "hinge", "axis": "z", "motor": {"speed": 0.5, "max_force": 1e4}},
            {"type": "slider", "axis": "y", "limits": [-0.5, None]},
            {"type": "distance", "anchor": [12, 1, 0], "limits": [None, 2]},
            {"type": "fixed", "break_force": 900, "name": "weak"}]
        report = self.bake({
            "duration": 2, "ground": False, "material": {"density": 100},
            "bodies": [{"shape": BOX, "position": [3 * i, 0, 0]} for i in range(6)],
            "joints": [{"b": f"body_{i}", **joint} for i, joint in enumerate(joints)]})
        *held, weak = report["joints"]
        self.near(heights(report)[:5], [0, 0, 0, -0.5, -1], 0.02)
        self.near([joint["position"] for joint in held[2:]], [1, -0.5, 2], 0.02)
        for joint in held:
            self.assertEqual((joint["broken"], joint["broken_at"]), (False, None))
            self.near(joint["force"], [0, 981, 0], 20)
        self.assertEqual((weak["name"], weak["broken"]), ("weak", True))
        self.assertLess(weak["broken_at"], 0.2)
        self.assertLess(heights(report)[5], -15)

    def test_a_joint_takes_the_nearest_piece_and_goes_with_it(self):
        # A long and a short piece: the anchor is in the long one, but nearer the other's centre.
        beam = {"name": "beam", "shape": {"type": "box", "size": [10, 1, 1]},
                "position": [0, 20, 0], "rotation": [0, 0, 0.7071, 0.7071],
                "fracture": {"pattern": "planes", "planes": [[4, 0, 0, 1, 0, 0]]}}
        report = self.bake({
            **SPACE, "duration": 0.1, "destructibles": [beam],
            "fields": [{"type": "kill",
                        "region": {"type": "sphere", "radius": 1, "position": [0, 24.5, 0]}}],
            "joints": [{"type": "ball", "b": "beam", "anchor": anchor}
                       for anchor in ([0, 23.9, 0], [0, 24.1, 0], [3, 23.9, 3], [3, 30, 0])]
            + [{"type": "ball", "a": {"name": "beam", "piece": piece}} for piece in (0, 1)]})
        self.assertEqual([joint["removed"] for joint in report["joints"]],
                         [False, True, False, True]
                         + [piece["removed"] for piece in report["destructibles"][0]["pieces"]])

    def test_faults_name_their_place(self):
        scene = {"bodies": [{"name": name, "shape": BOX} for name in ("door", "twin", "twin")],
                 "destructibles": [{"name": "wall", "shape": BOX, "fracture": {"pieces": 2}}]}
        for words, keys in [
            ('joints[0].a: nothing is named "dor"; did you mean "door"?', {"a": "dor"}),
            ("leave an end out", {"a": "world"}),
            ('"twin" is ambiguous', {"a": "twin"}),
            ("it holds nothing", {}),
            ("to itself", {"a": "door", "b": "door"}),
            ("only a destructible has pieces", {"a": {"name": "door", "piece": 0}}),
            ('joints[0]: "wall" has no piece 2', {"a": {"name": "wall", "piece": 2}}),
            ("swing: a hinge joint does not use it", {"a": "door", "swing": 1}),
            ("limits: the low limit is above", {"a": "door", "limits": [1, 0]}),
            ('"max_force" is missing', {"a": "door", "motor": {"speed": 1}}),
            ('"other_anchor" is missing', {"a": "door", "type": "distance"}),
        ]:
            self.bad(words, {**scene, "joints": [{"type": "hinge", **keys}]})


class Events(SceneTest):
    def test_a_fall_through_a_sensor_to_the_ground(self):
        report = self.bake({"duration": 3, "solver": {"sleep": False}, "bodies": [
            {"name": "gate", "shape": BOX, "position": [0, 3, 0], "sensor": True},
            {"name": "ball", "shape": BALL, "position": [0, 5, 0], "contact_events": True},
            {"name": "quiet", "shape": BALL, "position": [3, 5, 0]}]})
        overlaps = report["overlaps"]
        self.assertEqual([(e["sensor"], e["name"], e["piece"], e["began"]) for e in overlaps],
                         [("gate", "ball", None, True), ("gate", "ball", None, False)])
        contacts = report["contacts"]
        self.near([e["time"] for e in overlaps + contacts[:1]],
                  [math.sqrt(2 * drop / 9.81) for drop in (1.25, 2.75, 4.75)], 0.05)
        self.assertEqual({(e["a"], e["b"]) for e in contacts}, {("ball", "ground")})
        self.assertLessEqual(len(contacts), 3)  # Two seconds of resting are not listed.
        self.near(contacts[0]["normal"], [0, -1, 0], 1e-3)
        momentum = 2400 * 4 / 3 * math.pi * 0.25**3 * math.sqrt(2 * 9.81 * 4.75)
        self.assertAlmostEqual(sum(e["impulse"] for e in contacts) / momentum, 1, delta=0.06)
        self.assertEqual(self.rubble_json("info", "baked.rcache")["bodies"], ["ball", "quiet"])


class Trace(SceneTest):
    SCENE = {"duration": 0.2, "bodies": [
        {"shape": BOX, "position": [1.1 * (i % 40), 0.5, 1.1 * (i // 40)]} for i in range(1600)]}

    def test_slices_nest_and_agree_with_the_report(self):
        plain = self.bake(self.SCENE, "--threads", 1)
        for threads in (1, 3):
            report = self.bake(self.SCENE, "--threads", threads, "--trace", "t.json")
            self.assertEqual(report["state_hash"], plain["state_hash"])
            events = json.loads((self.folder / "t.json").read_text())["traceEvents"]
            self.assertEqual({e["tid"] for e in events},
                             {e["tid"] for e in events if e["name"] == "thread_name"})
            steps, stages, tasks = ([e for e in events if e.get("cat") == kind]
                                    for kind in ("step", "stage", "task"))
            self.assertEqual((len(steps), bool(tasks)), (12, threads > 1))
            for name, ms in report["stage_ms"].items():
                self.assertAlmostEqual(sum(e["dur"] for e in stages if e["name"] == name) / 12e3,
                                       ms, delta=1e-3)
            for task in tasks:
                self.assertTrue(any(s["name"] == task["name"] and s["ts"] <= task["ts"]
                                    and task["ts"] + task["dur"] <= s["ts"] + s["dur"]
                                    for s in stages), task)
            for name, mean in report["per_step"].items():
                counts = [e["args"]["count"] for e in events if (e["ph"], e["name"]) == ("C", name)]
                self.assertAlmostEqual(sum(counts) / 12, mean, delta=0.01)
            self.check_nesting(steps + stages + tasks)

    def check_nesting(self, slices):
        ends = {}
        for event in sorted(slices, key=lambda e: (e["ts"], -e["dur"])):
            stack = ends.setdefault(event["tid"], [math.inf])
            while stack[-1] <= event["ts"]:
                stack.pop()
            self.assertTrue(event["ts"] <= event["ts"] + event["dur"] <= stack[-1], event)
            stack.append(event["ts"] + event["dur"])

    def test_it_replaces_no_input_and_no_other_output(self):
        for name in ("a.json", "./a.rcache", "r.json"):
            self.bad("that would replace", {}, "--report", "r.json", "--trace", name)
        self.bad("has no piece", {"destructibles": [{"name": "a", "shape": BOX}], "joints": [
            {"type": "fixed", "a": {"name": "a", "piece": 999}}]}, "--trace", "t.json")


class WreckingBall(SceneTest):
    def test_the_tower_stands_until_it_is_hit_and_the_chain_holds(self):
        def mean_height(pieces):
            return sum(p["mass"] * p["center"][1] for p in pieces) / sum(p["mass"] for p in pieces)

        scene = read_scene(WRECKING_BALL)
        after = self.bake(WRECKING_BALL)
        hit = after["contacts"][0]
        self.assertEqual((hit["a"], hit["b"]), ("ball", "tower"))
        scene["destructibles"][0]["mesh"] = str(WRECKING_BALL.with_name("tower.obj"))
        (standing,) = self.bake({**scene, "duration": hit["time"] - 0.1})["destructibles"]
        self.assertEqual(standing["broken_bonds"], 0)
        self.assertTrue(all(piece["fixed"] for piece in standing["pieces"]))
        self.assertGreater(mean_height(standing["pieces"]), 4.5)

        pieces = after["destructibles"][0]["pieces"]
        self.assertLess(mean_height(pieces), 1.5)

        self.assertEqual([joint["broken"] for joint in after["joints"]], [False] * 15)
        hook, eye = (scene["joints"][end]["anchor"] for end in (0, -1))
        start, ball = scene["bodies"][2]["position"], after["bodies"][2]
        arm = rotated(ball["rotation"], [e - s for e, s in zip(eye, start)])
        self.assertAlmostEqual(math.dist(hook, [p + a for p, a in zip(ball["position"], arm)]),
                               math.dist(hook, eye), delta=0.1)

        rows = scene["bodies"][0]["shape"]["heights"]
        # A splinter may tumble over the terrain's edge.
        inside = [p["center"] for p in pieces if max(map(abs, p["center"][::2])) < 42]
        self.assertGreater(len(inside), 0.99 * len(pieces))
        for x, y, z in inside:
            (column, u), (row, v) = (divmod((along + 42) / 6, 1) for along in (x, z))
            (a, b), (c, d) = (r[int(column):][:2] for r in rows[int(row):][:2])
            ground = a + (b - a) * u + (d - b) * v if u > v else a + (c - a) * v + (d - c) * u
            self.assertTrue(ground < y < ground + 3, (x, y, z))
