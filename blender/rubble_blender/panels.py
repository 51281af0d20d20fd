"""The sidebar's rubble tab."""
import textwrap
from typing import Any

import bpy

from .operators import Long
from .settings import directed

SHOWN = {"BREAKS": ["material", "pattern", "pieces", "seed", "roughness", "interior"],
         "PROJECTILE": ["velocity", "density"],
         "EXPLOSION": ["frame", "speed"]}


class Sidebar:
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "rubble"


class RUBBLE_PT_object(Sidebar, bpy.types.Panel):
    bl_label = "Object"

    def draw(self, context: Any) -> None:
        layout = self.layout
        layout.operator("rubble.fracture", icon="MOD_EXPLODE")
        layout.operator_menu_enum("rubble.mark", "role", text="Mark Selected As")
        layout.operator("rubble.add_anchor", icon="PINNED")
        layout.operator("rubble.add_explosion", icon="FORCE_FORCE")
        if context.object:
            owner = directed(context.object)
            box = layout.box()
            box.use_property_split, box.use_property_decorate = True, False
            box.label(text=owner.name, icon="OBJECT_DATA")
            for name in ["role", *SHOWN.get(owner.rubble.role, [])]:
                box.prop(owner.rubble, name)


class RUBBLE_PT_bake(Sidebar, bpy.types.Panel):
    bl_label = "Bake"

    def draw(self, context: Any) -> None:
        layout, settings = self.layout, context.scene.rubble
        layout.prop(settings, "ground")
        row = layout.row()
        row.operator("rubble.bake", icon="PLAY")
        row.operator("rubble.clear", icon="TRASH")
        if Long.status:
            layout.label(text=Long.status, icon="TIME")
            layout.label(text="Esc stops it")
        width = max(int(context.region.width / context.preferences.system.ui_scale / 8), 10)
        for message in settings.messages.splitlines()[:5]:
            lines = layout.box().column(align=True)
            for index, line in enumerate(textwrap.wrap(message, width)):
                lines.label(text=line, icon="NONE" if index else "ERROR")


CLASSES = (RUBBLE_PT_object, RUBBLE_PT_bake)
