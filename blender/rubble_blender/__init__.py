"""Breaks objects with the rubble program, and puts the result on the timeline."""
import bpy

from . import operators, panels, settings

bl_info = {
    "name": "rubble",
    "description": "Fracture objects, and bake how they break",
    "blender": (3, 4, 0),
    "location": "3D Viewport > Sidebar > rubble",
    "category": "Physics",
}

CLASSES = (*settings.CLASSES, *operators.CLASSES, *panels.CLASSES)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    bpy.types.Object.rubble = bpy.props.PointerProperty(type=settings.ObjectSettings)
    bpy.types.Scene.rubble = bpy.props.PointerProperty(type=settings.SceneSettings)


def unregister() -> None:
    del bpy.types.Object.rubble, bpy.types.Scene.rubble
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
