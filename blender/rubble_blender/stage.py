"""Writes Blender's scene as a scene file, with a mesh file for each object."""
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from mathutils import Matrix, Vector

from . import glb
from .space import metres_in_unit, pose_keys, rigid_part, upright_frame, y_up

MESH_TYPES = {"MESH", "CURVE", "SURFACE", "FONT", "META"}
MESH_ROLES = {"BREAKS", "PROJECTILE", "COLLIDER"}


class Refusal(Exception):
    """Says what the artist has to change."""


@dataclass
class Source:
    """What is needed to dress an object's pieces. Names outlast an undo, and references do not."""

    name: str
    role: str
    interior: str | None
    materials: dict[str, str | None] = field(default_factory=dict)  # By their names in its file.
    uv_maps: list[str] = field(default_factory=list)
    colors: str | None = None


def column(items: Any, name: str, width: int, kind: type = np.float32) -> np.ndarray:
    values: np.ndarray = np.empty(len(items) * width, kind)
    items.foreach_get(name, values)
    return values.reshape(-1, width)


def corner_attributes(mesh: Any, matrix: np.ndarray, source: Source) -> dict[str, np.ndarray]:
    """`matrix` is 3 by 3, and takes the mesh to its frame in the scene file."""
    if hasattr(mesh, "calc_normals_split"):  # Until Blender 4.1.
        mesh.calc_normals_split()
    vertices = column(mesh.loops, "vertex_index", 1, np.int32)[:, 0]
    normals = column(mesh.loops, "normal", 3) @ np.linalg.inv(matrix)
    normals = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    attributes = {"POSITION": y_up(column(mesh.vertices, "co", 3) @ matrix.T)[vertices],
                  "NORMAL": y_up(normals)}
    for index, layer in enumerate(sorted(mesh.uv_layers, key=lambda uv: not uv.active_render)):
        attributes[f"TEXCOORD_{index}"] = column(layer.data, "uv", 2) * (1, -1) + (0, 1)
        source.uv_maps.append(layer.name)
    for layer in mesh.color_attributes[:1]:
        colors = column(layer.data, "color", 4)
        attributes["COLOR_0"] = colors[vertices] if layer.domain == "POINT" else colors
        source.colors = layer.name
    return attributes


def write_mesh(posed: Any, frame: Matrix, unit: float, source: Source, path: Path) -> None:
    matrix = np.array((frame.inverted() @ posed.matrix_world).to_3x3()) * unit
    mesh = posed.to_mesh() if posed.type in MESH_TYPES else None
    try:
        if not mesh or not mesh.polygons or np.linalg.det(matrix) == 0:
            raise Refusal(f"{source.name} has no faces, or a scale of zero")
        mesh.calc_loop_triangles()
        corners = column(mesh.loop_triangles, "loops", 3, np.int32)
        corners = corners[:, ::-1] if np.linalg.det(matrix) < 0 else corners
        slots = column(mesh.loop_triangles, "material_index", 1, np.int32)[:, 0]
        attributes = corner_attributes(mesh, matrix, source)
    finally:
        posed.to_mesh_clear()
    worn = [slot.material and slot.material.original.name_full
            for slot in posed.material_slots] or [None]
    slots = np.minimum(slots, len(worn) - 1)
    source.materials = {f"slot_{slot}": material for slot, material in enumerate(worn)}
    glb.write(path, {f"slot_{slot}": {name: rows[corners[slots == slot].ravel()]
                                      for name, rows in attributes.items()}
                     for slot in np.unique(slots)})


def fracture_keys(settings: Any) -> dict[str, Any]:
    if settings.pattern == "parts":
        return {"pattern": "parts"}
    return {key: getattr(settings, key) for key in ("pattern", "pieces", "seed", "roughness")}


def anchor_region(posed: Any, unit: float) -> dict[str, Any]:
    reach = Vector((1, 1, 1)) * posed.empty_display_size
    low, high = ((-reach, reach) if posed.type == "EMPTY"
                 else (Vector(posed.bound_box[0]), Vector(posed.bound_box[6])))
    frame = rigid_part(posed.matrix_world)
    size = abs(np.array((frame.inverted() @ posed.matrix_world).to_3x3())) @ (high - low)
    frame.translation = posed.matrix_world @ ((low + high) / 2)
    return {"type": "box", "size": np.maximum(abs(y_up(size)) * unit, 1e-3).tolist(),
            **pose_keys(frame, unit)}


def explosion_radius(owner: Any) -> float:
    if owner.type == "EMPTY":
        return float(owner.empty_display_size * np.abs(owner.matrix_world.to_scale()).max())
    return float(max(owner.dimensions) / 2)


def may_move(owner: Any) -> bool:
    return bool(owner.animation_data or owner.constraints or owner.rigid_body
                or (owner.parent and may_move(owner.parent)))


class Stage:
    """With `still`, it has only what breaks, and lasts no time."""

    def __init__(self, scene: Any, folder: Path, still: bool) -> None:
        self.folder, self.still = folder, still
        self.unit = metres_in_unit(scene)
        self.fps = scene.render.fps / scene.render.fps_base
        self.frames = range(scene.frame_start, scene.frame_end + 1)
        self.sources: dict[str, Source] = {}  # By their names in the scene file.
        self.keys: dict[str, Any] = {
            "duration": max(0 if still else len(self.frames) - 1, 1) / self.fps, "fps": self.fps,
            "gravity": (y_up(scene.gravity) * self.unit * scene.use_gravity).tolist(),
            "ground": scene.rubble.ground, "destructibles": [], "bodies": [], "fields": []}
        self.places: dict[str, str] = {}  # From "bodies[2]" to that object's name.

    def enter(self, owner: Any, group: str, entry: dict[str, Any]) -> None:
        self.places[f"{group}[{len(self.keys[group])}]"] = owner.name
        self.keys[group].append(entry)

    def add_field(self, owner: Any, posed: Any) -> None:
        settings = owner.rubble
        self.enter(owner, "fields", {"type": "anchor", "region": anchor_region(posed, self.unit)}
                   if settings.role == "ANCHOR" else
                   {"type": "explosion", "radius": explosion_radius(posed) * self.unit,
                    "speed": settings.speed * self.unit,
                    "start": max(settings.frame - self.frames[0], 0) / self.fps,
                    "position": pose_keys(posed.matrix_world, self.unit)["position"]})

    def add_mesh(self, owner: Any, posed: Any) -> dict[str, Any]:
        settings, name = owner.rubble, f"object{len(self.sources)}"
        source = Source(owner.name, settings.role, settings.interior
                        and settings.interior.name_full)
        self.sources[name] = source
        frame = (upright_frame if source.role == "BREAKS" else rigid_part)(posed.matrix_world)
        write_mesh(posed, frame, self.unit, source, self.folder / f"{name}.glb")
        entry: dict[str, Any] = {"name": name, **pose_keys(frame, self.unit)}
        if source.role == "BREAKS":
            entry.update(mesh=f"{name}.glb", material=settings.material,
                         fracture=fracture_keys(settings))
        else:
            entry["shape"] = {"type": "mesh", "file": f"{name}.glb"}
        if source.role == "PROJECTILE":
            entry.update(material={"density": settings.density},
                         velocity=(y_up(settings.velocity) * self.unit).tolist())
        elif source.role == "COLLIDER":
            entry.update(motion="kinematic" if may_move(owner) else "static")
        self.enter(owner, "destructibles" if source.role == "BREAKS" else "bodies", entry)
        return entry

    def write(self, context: Any) -> Iterator[str]:
        """Yields what it is doing. It leaves the scene at the frame where it was."""
        scene, shown, moving = context.scene, context.scene.frame_current, {}
        roles = {"BREAKS"} if self.still else {*MESH_ROLES, "ANCHOR", "EXPLOSION"}
        owners = [each for each in context.view_layer.objects if each.rubble.role in roles]
        if not any(each.rubble.role == "BREAKS" for each in owners):
            raise Refusal("Nothing breaks yet: select an object, and press Fracture")
        try:
            scene.frame_set(self.frames[0])
            graph = context.evaluated_depsgraph_get()
            for owner in owners:
                posed = owner.evaluated_get(graph)
                if not posed.is_evaluated:
                    raise Refusal(f"{owner.name} is disabled in viewports: hide it with H instead")
                if owner.rubble.role not in MESH_ROLES:
                    self.add_field(owner, posed)
                elif (entry := self.add_mesh(owner, posed)).get("motion") == "kinematic":
                    moving[owner] = entry.setdefault("keyframes", [])
            for index, frame in enumerate(self.frames if moving else []):
                scene.frame_set(frame)
                for owner, keyframes in moving.items():
                    pose = pose_keys(rigid_part(owner.matrix_world), self.unit)
                    keyframes.append({"time": index / self.fps, **pose})
                yield f"Following colliders, at frame {frame}"
        finally:
            scene.frame_set(shown)
        (self.folder / "scene.json").write_text(json.dumps(self.keys))

    def in_artists_words(self, message: str) -> str:
        """With objects' names for our files and places."""
        message = message.removeprefix("rubble: ").replace("scene.json:1: ", "")
        for name, source in self.sources.items():
            message = message.replace(f"{name}.glb", source.name)
        for place, name in self.places.items():
            message = message.replace(f"{place}: {name}", name).replace(place, name)
        return message
