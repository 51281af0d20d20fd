"""Puts the program's pieces and their animation into Blender, in place of the originals."""
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import bpy
import numpy as np

from .glb import Reader
from .settings import directed
from .space import blender_quaternions, z_up
from .stage import Refusal, Source, Stage

CONSTANT, LINEAR = 0, 1  # A key's interpolation.


def material_for(name: str, source: Source) -> Any:
    """A cut face of something that has no material for those gets a plain one."""
    if name in source.materials or source.interior:
        full = source.materials.get(name, source.interior)
        return next((each for each in bpy.data.materials if each.name_full == full), None)
    wanted = "rubble interior"
    if wanted not in bpy.data.materials:
        bpy.data.materials.new(wanted).diffuse_color = (0.35, 0.33, 0.3, 1)
    return bpy.data.materials[wanted]


def corners_of(file: Reader, primitives: list[dict[str, Any]], name: str, width: int) -> np.ndarray:
    parts = []
    for each in primitives:
        indices = file.rows(each["indices"])[:, 0]
        parts.append(file.rows(each["attributes"][name])[indices] if name in each["attributes"]
                     else np.ones((len(indices), width)))
    return np.concatenate(parts)


def make_mesh(file: Reader, index: int, name: str, source: Source, unit: float) -> Any:
    primitives = file.json["meshes"][index]["primitives"]
    points, corners = np.unique(corners_of(file, primitives, "POSITION", 3), axis=0,
                                return_inverse=True)
    triangles = corners.reshape(-1, 3)
    kept = (triangles != np.roll(triangles, 1, axis=1)).all(axis=1)
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata((z_up(points) / unit).tolist(), [], triangles[kept].tolist())

    def attribute(key: str, width: int) -> np.ndarray:
        return corners_of(file, primitives, key, width)[kept.repeat(3)]

    for each in primitives:
        mesh.materials.append(material_for(file.json["materials"][each["material"]].get("name", ""),
                                           source))
    counts = [file.json["accessors"][each["indices"]]["count"] // 3 for each in primitives]
    mesh.polygons.foreach_set("material_index",
                              np.repeat(range(len(counts)), counts)[kept].tolist())
    for number, uv_map in enumerate(source.uv_maps):
        uvs = attribute(f"TEXCOORD_{number}", 2) * (1, -1) + (0, 1)
        mesh.uv_layers.new(name=uv_map).data.foreach_set("uv", uvs.ravel())
    if source.colors:
        layer = mesh.color_attributes.new(source.colors, "FLOAT_COLOR", "CORNER")
        layer.data.foreach_set("color", attribute("COLOR_0", 4).ravel())
    mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
    if hasattr(mesh, "use_auto_smooth"):  # Until Blender 4.1.
        mesh.use_auto_smooth = True
    mesh.normals_split_custom_set(z_up(attribute("NORMAL", 3)).tolist())
    return mesh


def in_blender(path: str, rows: Any, unit: float) -> tuple[str, np.ndarray]:
    """A node's property, as an object's."""
    if path == "translation":
        return "location", z_up(rows) / unit
    if path == "rotation":
        return "rotation_quaternion", blender_quaternions(rows)
    return "scale", np.asarray(rows)


def animate(piece: Any, file: Reader, channels: list[dict[str, Any]], stage: Stage) -> None:
    action = piece.animation_data_create().action = bpy.data.actions.new(piece.name)
    for channel in channels:
        sampler = file.json["animations"][0]["samplers"][channel["sampler"]]
        frames = stage.frames[0] + file.rows(sampler["input"])[:, 0].astype(float) * stage.fps
        frames = np.where(abs(frames - frames.round()) < 1e-3, frames.round(), frames)
        path, values = in_blender(channel["target"]["path"], file.rows(sampler["output"]),
                                  stage.unit)
        for index, column in enumerate(values.T):
            curve = (action.fcurve_ensure_for_datablock(piece, path, index=index)
                     if bpy.app.version >= (4, 4) else action.fcurves.new(path, index=index))
            curve.keyframe_points.add(len(frames))
            curve.keyframe_points.foreach_set("co", np.column_stack([frames, column]).ravel())
            kind = CONSTANT if sampler.get("interpolation") == "STEP" else LINEAR
            curve.keyframe_points.foreach_set("interpolation", [kind] * len(frames))


def build(file: Reader, stage: Stage, collection: Any) -> Iterator[str]:
    """Yields after each piece."""
    channels = defaultdict(list)
    for clip in [] if stage.still else file.json.get("animations", []):
        for channel in clip["channels"]:
            channels[channel["target"]["node"]].append(channel)
    for index, node in enumerate(file.json["nodes"]):
        key, _, number = node["name"].partition("_")
        source = stage.sources[key]
        if source.role == "COLLIDER":
            continue
        name = f"{source.name}_{number or 'baked'}"
        piece = bpy.data.objects.new(name, make_mesh(file, node["mesh"], name, source, stage.unit))
        collection.objects.link(piece)
        piece.rubble.is_piece, piece.rubble.original = True, bpy.data.objects.get(source.name)
        piece.rotation_mode = "QUATERNION"
        for path in node.keys() & {"translation", "rotation", "scale"}:
            setattr(piece, *in_blender(path, node[path], stage.unit))
        if channels[index]:
            animate(piece, file, channels[index], stage)
        yield f"Loading piece {index + 1} of {len(file.json['nodes'])}"


def delete(collection: Any) -> None:
    """Only what build() made. Anything that the artist has put there moves to the scene."""
    made = [each for each in collection.objects if each.rubble.is_piece]
    for each in set(collection.objects) - set(made):
        if len(each.users_collection) == 1:
            bpy.context.scene.collection.objects.link(each)
    for child in collection.children:
        if child.users == 1:
            bpy.context.scene.collection.children.link(child)
    own = [data for each in made
           for data in (each.data, each.animation_data and each.animation_data.action)
           if data and data.users == 1]
    bpy.data.batch_remove([*made, *own, collection])


def set_hidden(owner: Any, hidden: bool) -> None:
    if owner.name in bpy.context.view_layer.objects:
        owner.hide_set(hidden)


def clear(scene: Any) -> None:
    if scene.rubble.result:
        delete(scene.rubble.result)
    for owner in list(scene.objects):
        if owner.rubble.replaced:
            owner.rubble.replaced, owner.hide_render = False, owner.rubble.was_hidden
            set_hidden(owner, False)


def show(scene: Any, collection: Any, stage: Stage) -> None:
    for source in stage.sources.values():
        if source.role != "COLLIDER" and source.name not in scene.objects:
            raise Refusal(f"{source.name} was renamed or deleted meanwhile: run it again")
    layer = bpy.context.view_layer
    chosen = {directed(each) for each in layer.objects.selected}
    if layer.objects.active:
        layer.objects.active = directed(layer.objects.active)
    clear(scene)
    scene.rubble.result, collection.name = collection, "rubble"
    scene.collection.children.link(collection)
    for piece in list(collection.objects):
        piece.name = re.sub(r"\.\d+$", "", piece.name)  # The last result held its name.
        if piece.rubble.original in chosen and scene == bpy.context.scene:
            piece.select_set(True)
    for source in stage.sources.values():
        if source.role != "COLLIDER" and (owner := scene.objects.get(source.name)):
            owner.rubble.replaced, owner.rubble.was_hidden = True, owner.hide_render
            owner.hide_render = True
            set_hidden(owner, True)
    scene.frame_set(scene.frame_current)
