"""Saves where Blender's own importer puts a file's vertices, in metres with Y up.

usage: blender -b --python-exit-code 1 -P blender_vertices.py -- MODEL OUT.json FPS FRAME...

For each frame, the output maps each object's name, or each joint's, to its triangles' corners.
A frame need not be whole.
"""
import json
import sys

import bpy
import numpy as np


def vertices():
    found = {}
    graph = bpy.context.evaluated_depsgraph_get()
    for part in bpy.context.scene.objects:
        if part.type != "MESH":
            continue
        posed = part.evaluated_get(graph)
        for corner in posed.data.loops:
            vertex = posed.data.vertices[corner.vertex_index]
            x, y, z = posed.matrix_world @ vertex.co
            owner = part.vertex_groups[vertex.groups[0].group] if vertex.groups else part
            found.setdefault(owner.name, []).append([x, z, -y])
    return found


def main(model, output, fps, *frames):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = int(fps)
    setattr(np, "bool", bool)  # Blender 3.4's glTF importer predates NumPy 1.24.
    (bpy.ops.wm.obj_import if model.endswith(".obj") else bpy.ops.import_scene.gltf)(filepath=model)
    seen = []
    for frame in map(float, frames):
        bpy.context.scene.frame_set(int(frame), subframe=frame % 1)
        seen.append(vertices())
    images = [image.name for image in bpy.data.images if image.size[0]]
    with open(output, "w") as file:
        json.dump({"frames": seen, "images": images}, file)


main(*sys.argv[sys.argv.index("--") + 1:])
