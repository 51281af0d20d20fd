"""What the artist chooses. It is saved in the .blend file, except for the program's path."""
from typing import Any

import bpy
from bpy.props import (BoolProperty, EnumProperty, FloatProperty, FloatVectorProperty, IntProperty,
                       PointerProperty, StringProperty)

ROLES = [("NONE", "None", "It takes no part"),
         ("BREAKS", "Breaks", "It is fractured, and breaks as its material would"),
         ("COLLIDER", "Collider", "It follows its own animation, if any, and stops for nothing"),
         ("PROJECTILE", "Projectile", "It is thrown, and does not break"),
         ("ANCHOR", "Anchor", "Pieces that reach into its bounding box are held still"),
         ("EXPLOSION", "Explosion", "It breaks and throws what is within its radius")]
MATERIALS = ["concrete", "brick", "stone", "glass", "ceramic", "plaster", "ice", "wood"]
PATTERNS = ["uniform", "clustered", "impact", "radial", "splinter", "brick", "slice", "parts"]


def choices(names: list[str]) -> list[tuple[str, str, str]]:
    return [(name, name.capitalize(), "") for name in names]


def directed(owner: Any) -> Any:
    """The object whose settings apply: for a piece, the one that it came from."""
    return owner.rubble.original or owner


# Blender wants properties as annotations. Written that way, a linter would take them for types.
class ObjectSettings(bpy.types.PropertyGroup):
    __annotations__ = dict(
        role=EnumProperty(name="Role", items=ROLES),
        material=EnumProperty(name="Material", items=choices(MATERIALS)),
        pieces=IntProperty(name="Pieces", default=200, min=1, soft_max=5000, max=500000),
        seed=IntProperty(name="Seed", default=1, min=0),
        pattern=EnumProperty(name="Pattern", items=choices(PATTERNS)),
        roughness=FloatProperty(name="Rough Cuts", min=0, max=1, subtype="FACTOR"),
        interior=PointerProperty(name="Cut Faces", type=bpy.types.Material),
        density=FloatProperty(name="Density", description="kg/m³; steel is 7800", default=7800,
                              min=0.001),
        velocity=FloatVectorProperty(name="Velocity", subtype="VELOCITY", default=(0, 20, 0)),
        frame=IntProperty(name="Frame", description="When it goes off", default=10),
        speed=FloatProperty(name="Speed", description="Of what is thrown from its centre",
                            unit="VELOCITY", default=15, min=0),
        # Of what a job has made.
        is_piece=BoolProperty(options={"HIDDEN"}),
        original=PointerProperty(type=bpy.types.Object, options={"HIDDEN"}),
        # Set while a result stands in its place, with whether it was hidden from renders before.
        replaced=BoolProperty(options={"HIDDEN"}),
        was_hidden=BoolProperty(options={"HIDDEN"}))


class SceneSettings(bpy.types.PropertyGroup):
    __annotations__ = dict(
        ground=BoolProperty(name="Ground", description="A floor at z = 0", default=True),
        result=PointerProperty(type=bpy.types.Collection),
        messages=StringProperty(description="The last job's error and warnings"))


class Preferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = dict(
        program=StringProperty(name="rubble program", subtype="FILE_PATH", default="rubble"))

    def draw(self, context: Any) -> None:
        self.layout.prop(self, "program")


CLASSES = (ObjectSettings, SceneSettings, Preferences)
