"""The buttons."""
import time
from typing import Any

import bpy
from mathutils import Vector

from . import job, result
from .settings import ROLES, directed
from .stage import MESH_TYPES, Refusal

SLICE = 0.03  # s of work between two redraws.


class Long:
    """From a button it runs beside the interface; from a script, to its end."""

    bl_options = {"REGISTER", "UNDO"}
    still = False
    status = ""  # Of the one that is running, if any.
    report: Any

    @classmethod
    def poll(cls, context: Any) -> bool:
        return not Long.status and context.mode == "OBJECT"

    def start(self, context: Any) -> None:
        self.warnings: list[str] = []
        self.steps = job.steps(self.still, self.warnings)
        context.scene.rubble.messages = ""

    def work(self, context: Any) -> set[str]:
        end = time.monotonic() + SLICE
        try:
            for status in self.steps:
                Long.status = status
                if status == job.WAITING or time.monotonic() > end:
                    return {"RUNNING_MODAL"}
        except (Refusal, OSError, ReferenceError) as error:
            if isinstance(error, ReferenceError):
                error = Refusal("An undo or a deletion stopped the job: run it again")
            context.scene.rubble.messages = str(error)
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        context.scene.rubble.messages = "\n".join(self.warnings)
        for warning in self.warnings:
            self.report({"WARNING"}, warning)
        return {"FINISHED"}

    def execute(self, context: Any) -> set[str]:
        self.start(context)
        try:
            while (state := self.work(context)) == {"RUNNING_MODAL"}:
                time.sleep(0.005)
            return state
        finally:
            Long.status = ""

    def invoke(self, context: Any, event: Any) -> set[str]:
        self.start(context)
        Long.status = "Starting"
        self.timer = context.window_manager.event_timer_add(0.02, window=context.window)
        context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Any, event: Any) -> set[str]:
        if event.type == "Z" and (event.ctrl or event.oskey):
            return {"RUNNING_MODAL"}  # An undo would free what the job is making.
        if event.type != "TIMER" and (event.type, event.value) != ("ESC", "PRESS"):
            return {"PASS_THROUGH"}
        state = {"CANCELLED"}
        try:
            if event.type == "TIMER":
                state = self.work(context)
            else:
                context.scene.rubble.messages = "Stopped by Esc"
        finally:
            if state != {"RUNNING_MODAL"}:
                self.cancel(context)
            for area in context.screen.areas:
                area.tag_redraw()
        return state

    def cancel(self, context: Any) -> None:
        Long.status = ""
        context.window_manager.event_timer_remove(self.timer)
        self.steps.close()


class Fracture(Long, bpy.types.Operator):
    """Make the selected objects break, and show their pieces"""

    bl_idname, bl_label = "rubble.fracture", "Fracture"
    still = True

    def start(self, context: Any) -> None:
        for owner in map(directed, context.selected_objects):
            if owner.type in MESH_TYPES and owner.rubble.role == "NONE":
                owner.rubble.role = "BREAKS"
        super().start(context)


class Bake(Long, bpy.types.Operator):
    """Simulate the scene's frames, and put the result on the timeline"""

    bl_idname, bl_label = "rubble.bake", "Bake"


class Clear(bpy.types.Operator):
    """Delete the pieces, and show the originals again"""

    bl_idname, bl_label, bl_options = "rubble.clear", "Clear", {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return Long.poll(context)

    def execute(self, context: Any) -> set[str]:
        result.clear(context.scene)
        return {"FINISHED"}


class Mark(bpy.types.Operator):
    """Give the selected objects this role"""

    bl_idname, bl_label, bl_options = "rubble.mark", "Mark", {"REGISTER", "UNDO"}
    __annotations__ = dict(role=bpy.props.EnumProperty(name="Role", items=ROLES))

    def execute(self, context: Any) -> set[str]:
        for owner in map(directed, context.selected_objects):
            owner.rubble.role = self.role
        return {"FINISHED"}


def add_empty(context: Any, role: str, look: str, location: Vector) -> Any:
    empty = bpy.data.objects.new(role.capitalize(), None)
    empty.rubble.role, empty.empty_display_type, empty.location = role, look, location
    context.scene.collection.objects.link(empty)
    for selected in context.selected_objects:
        selected.select_set(False)
    empty.select_set(True)
    context.view_layer.objects.active = empty
    return empty


class AddAnchor(bpy.types.Operator):
    """Add a box that holds the foot of the selected objects still"""

    bl_idname, bl_label, bl_options = "rubble.add_anchor", "Anchor the Foot", {"REGISTER", "UNDO"}

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(context.selected_objects)

    def execute(self, context: Any) -> set[str]:
        corners = [owner.matrix_world @ Vector(corner) for owner in
                   set(map(directed, context.selected_objects)) for corner in owner.bound_box]
        low, high = (Vector(map(pick, zip(*corners))) for pick in (min, max))
        middle, size = (low + high) / 2, high - low
        anchor = add_empty(context, "ANCHOR", "CUBE", Vector((middle.x, middle.y, low.z)))
        anchor.scale = 0.55 * size.x, 0.55 * size.y, 0.02 * size.z
        return {"FINISHED"}


class AddExplosion(bpy.types.Operator):
    """Add an explosion at the 3D cursor. Scale it to set its reach"""

    bl_idname, bl_label, bl_options = "rubble.add_explosion", "Add Explosion", {"REGISTER", "UNDO"}

    def execute(self, context: Any) -> set[str]:
        empty = add_empty(context, "EXPLOSION", "SPHERE", context.scene.cursor.location)
        empty.rubble.frame = max(context.scene.frame_current, context.scene.frame_start + 9)
        return {"FINISHED"}


CLASSES = (Fracture, Bake, Clear, Mark, AddAnchor, AddExplosion)
