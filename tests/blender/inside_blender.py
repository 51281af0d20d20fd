"""Usage: blender -b -P inside_blender.py -- PROGRAM

With RUBBLE_PICTURES set to a folder, it also renders the main bake there.
"""
import os
import re
import sys
import unittest
from pathlib import Path

import bpy
import numpy as np
from mathutils import Euler, Matrix
from mathutils.bvhtree import BVHTree
from mathutils.geometry import barycentric_transform

PROGRAM = Path(sys.argv[-1])
ROOT = Path(__file__).resolve().parents[2]


def cube(name, location, scale):
    bpy.ops.mesh.primitive_cube_add(location=location)
    made = bpy.context.object
    made.name, made.scale = name, scale
    bpy.context.view_layer.update()
    return made


def textured_wall(mirrored=False):
    """Under a parent that is turned and unevenly scaled, so that the wall is also sheared."""
    parent = bpy.data.objects.new("Parent", None)
    bpy.context.scene.collection.objects.link(parent)
    parent.matrix_world = Matrix.LocRotScale((3, 2, 0), Euler((0, 0, 0.5)),
                                             (-1.5 if mirrored else 1.5, 0.8, 1.2))
    wall = cube("Wall", (0.2, 0, 1), (1, 1, 0.12))
    wall.parent, wall.rotation_euler = parent, (np.pi / 2, 0, 0.2)
    paint = bpy.data.materials.new("Chequered")
    paint.use_nodes = True
    texture = paint.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.new("Grid", 512, 512)
    texture.image.generated_type = "COLOR_GRID"
    paint.node_tree.links.new(texture.outputs[0],
                              paint.node_tree.nodes["Principled BSDF"].inputs[0])
    wall.data.materials.append(paint)
    wall.data.materials.append(bpy.data.materials.new("Trim"))
    wall.data.polygons[3].material_index = 1
    bpy.context.view_layer.update()
    return wall


def pieces_of(owner):
    return [each for each in bpy.context.scene.rubble.result.objects
            if each.rubble.original == owner]


def positions(pieces, frame):
    bpy.context.scene.frame_set(frame)
    return np.array([piece.matrix_world.translation for piece in pieces])


def triangles_of(owner):
    """Each one's material, corners in the world, UVs and normal."""
    mesh, matrix = owner.data, owner.matrix_world
    mesh.calc_loop_triangles()
    for each in mesh.loop_triangles:
        yield (mesh.materials[each.material_index],
               [matrix @ mesh.vertices[i].co for i in each.vertices],
               [mesh.uv_layers["UVMap"].data[i].uv.to_3d() for i in each.loops],
               (matrix.inverted().transposed().to_3x3() @ each.normal).normalized())


def render(frames):
    scene = bpy.context.scene
    bpy.ops.mesh.primitive_plane_add(size=40)
    bpy.ops.object.light_add(type="SUN", rotation=(0.9, 0, 0.4))
    bpy.context.object.data.energy = 3
    bpy.ops.object.camera_add(location=(8.5, -4.5, 3), rotation=(1.38, 0, 0.68))
    scene.camera, scene.render.engine, scene.cycles.samples = bpy.context.object, "CYCLES", 12
    scene.cycles.use_denoising = False
    scene.render.resolution_x, scene.render.resolution_y = 560, 400
    for frame in frames:
        scene.frame_set(frame)
        scene.render.filepath = f"{os.environ['RUBBLE_PICTURES']}/{frame}.png"
        bpy.ops.render.render(write_still=True)


class AddOn(unittest.TestCase):
    def setUp(self):
        bpy.data.batch_remove([*bpy.data.objects, *bpy.data.materials, *bpy.data.collections])
        self.scene = bpy.context.scene
        self.scene.frame_start, self.scene.frame_end = 5, 45
        self.scene.unit_settings.scale_length = 1
        self.preferences = bpy.context.preferences.addons["rubble_blender"].preferences
        self.preferences.program = str(PROGRAM)

    def check_stands_in_for(self, wall):
        """On the first frame, the pieces' outer faces are the wall's, and look the same."""
        self.scene.frame_set(self.scene.frame_start)
        whole = list(triangles_of(wall))
        tree = BVHTree.FromPolygons([corner for each in whole for corner in each[1]],
                                    np.arange(3 * len(whole)).reshape(-1, 3).tolist())
        outer = [each for piece in pieces_of(wall) for each in triangles_of(piece)
                 if each[0] in wall.data.materials[:]]

        def area(triangles):
            return sum((b - a).cross(c - a).length / 2 for _, (a, b, c), *_ in triangles)

        self.assertAlmostEqual(area(outer) / area(whole), 1, places=4)
        for material, corners, uvs, normal in outer:
            if area([(None, corners)]) < 1e-4:
                continue
            middle = (corners[0] + corners[1] + corners[2]) / 3
            _, _, index, distance = tree.find_nearest(middle)
            self.assertLess(distance, 5e-5)
            self.assertEqual(material, whole[index][0])
            self.assertGreater(normal.dot(whole[index][3]), 0.999)
            expected = barycentric_transform(middle, *whole[index][1], *whole[index][2])
            self.assertLess(((uvs[0] + uvs[1] + uvs[2]) / 3 - expected).length, 1e-4)

    def test_a_shot_wall_starts_where_it_stood(self):
        wall = textured_wall()
        self.assertEqual(bpy.ops.rubble.fracture(), {"FINISHED"})
        self.check_stands_in_for(wall)
        bpy.ops.rubble.add_anchor()
        bpy.ops.mesh.primitive_uv_sphere_add(radius=0.2, location=(4.5, -1, 1.7))
        ball = bpy.context.object
        bpy.ops.rubble.mark(role="PROJECTILE")
        ball.rubble.velocity = -7, 18, 0
        wall.rubble.material, wall.rubble.pieces = "brick", 300
        self.assertEqual(bpy.ops.rubble.bake(), {"FINISHED"})

        self.check_stands_in_for(wall)
        self.assertTrue(wall.hide_render and wall.hide_get() and ball.hide_render)
        self.assertEqual({each.name for each in bpy.data.materials},
                         {"Chequered", "Trim", "rubble interior"})
        time = 2 / self.scene.render.fps
        np.testing.assert_allclose(positions(pieces_of(ball), 7)[0], atol=0.01, desired=[
            4.5 - 7 * time, -1 + 18 * time, 1.7 - 9.81 * time ** 2 / 2])
        start, end = (positions(pieces_of(wall), frame) for frame in (5, 45))
        moved = np.linalg.norm(end - start, axis=1)
        self.assertGreater((moved > 0.5).sum(), 5)
        self.assertLess(np.median(moved[start[:, 2] < 0.1]), 1e-3)
        if os.environ.get("RUBBLE_PICTURES"):
            render([5, 11, 16, 45])

        bpy.ops.rubble.clear()
        self.assertFalse(wall.hide_render or wall.hide_get())
        self.assertFalse([each for each in bpy.data.objects if each.rubble.is_piece])

    def test_a_mirrored_wall_in_other_units(self):
        self.scene.unit_settings.scale_length = 0.3
        wall = textured_wall(mirrored=True)
        bpy.ops.rubble.fracture()
        self.check_stands_in_for(wall)

    def test_an_animated_collider_pushes(self):
        crate = cube("Crate", (0, 0, 0.5), (0.5, 0.5, 0.5))
        crate.rubble.role, crate.rubble.pieces, crate.rubble.material = "BREAKS", 5, "stone"
        blade = cube("Blade", (-1, 0, 0.6), (0.1, 2, 0.5))
        blade.rubble.role = "COLLIDER"
        blade.keyframe_insert("location", frame=5)
        blade.location.x = 1
        blade.keyframe_insert("location", frame=45)
        self.scene.frame_set(20)
        bpy.ops.rubble.bake()
        self.assertEqual(self.scene.frame_current, 20)
        shift = positions(pieces_of(crate), 45) - positions(pieces_of(crate), 5)
        np.testing.assert_allclose(shift.mean(axis=0), [1.6, 0, 0], atol=0.1)
        self.assertFalse(blade.hide_render)

    def test_the_manuals_script_blows_a_wall_up(self):
        wall = textured_wall()
        exec(re.findall(r"```python\n(.*?)```", (ROOT / "docs/blender.md").read_text(), re.S)[0])
        start, before, after = (positions(pieces_of(wall), frame) for frame in (5, 13, 25))
        np.testing.assert_allclose(before, start, atol=1e-3)
        self.assertGreater((np.linalg.norm(after - start, axis=1) > 0.5).sum(), 30)

    def test_errors_appear_in_blender_and_keep_the_last_result(self):
        with self.assertRaisesRegex(RuntimeError, "Nothing breaks yet"):
            bpy.ops.rubble.bake()
        wall = textured_wall()
        bpy.ops.rubble.fracture()
        cube("Far Away", (2e6, 0, 0), (1, 1, 1)).rubble.role = "COLLIDER"
        with self.assertRaisesRegex(RuntimeError, r"Far Away\.position\[0\]: must be"):
            bpy.ops.rubble.bake()
        self.assertIn("Far Away", self.scene.rubble.messages)
        bpy.data.objects["Far Away"].hide_viewport = True
        with self.assertRaisesRegex(RuntimeError, "Far Away is disabled"):
            bpy.ops.rubble.bake()
        self.preferences.program = "no-such-program"
        with self.assertRaisesRegex(RuntimeError, "Cannot run no-such-program"):
            bpy.ops.rubble.fracture()
        self.check_stands_in_for(wall)

    def test_a_job_yields_while_it_works_and_can_be_stopped(self):
        from rubble_blender import job
        textured_wall().rubble.role = "BREAKS"
        before = len(bpy.data.objects), len(bpy.data.meshes)
        for stop_at in (job.WAITING, "Loading piece 9 "):
            steps = job.steps(False, [])
            self.assertTrue(any(status.startswith(stop_at) for status in steps))
            steps.close()
            self.assertEqual((len(bpy.data.objects), len(bpy.data.meshes)), before)


bpy.ops.preferences.addon_install(filepath=str(PROGRAM.with_name("rubble-blender.zip")))
bpy.ops.preferences.addon_enable(module="rubble_blender")
if not unittest.main(argv=["blender"], exit=False).result.wasSuccessful():
    raise AssertionError("a test failed")
