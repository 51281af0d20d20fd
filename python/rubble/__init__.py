"""Fractures meshes, and simulates how they break. The names are those of the C++ API."""
from ._basics import (ALL_LAYERS, BodyId, BodyOrPiece, Bounds, DestructibleId, Error, FieldId,
                      InputWarning, JointId, Transform)
from ._fields import (Acceleration, Anchor, AngularVelocity, CollisionGroup, Decay, Disable, Drag,
                      Effect, Explosion, Force, Impulse, Kill, LinearVelocity, Region, Release,
                      Sleep, Strain, Torque)
from ._meshes import (AlphaMode, Box, Capsule, Compound, CompoundPart, Convex, HeightField,
                      Interior, Mesh, Plane, Shape, Sphere, SurfaceMaterial, TaperedCapsule,
                      Texture, TextureSlot, TriangleMesh, UpAxis, Wrap)
from ._native import (Cache, Collection, Player, Recorder, ScalarValue, VectorValue, World,
                      __version__, default_fracture_cache_folder, export_cache, export_collection,
                      fracture, import_mesh, import_texture, load_cache, load_collection,
                      mesh_extensions, refracture, save_collection, to_mesh)
from ._options import (BallJoint, Cutting, Damping, Debris, DistanceJoint, Filter, FixedJoint,
                       Grain, HingeJoint, JointType, Limit, Material, Motion, Motor, Ray, Simd,
                       SliderJoint, SpatialIndex, Zone)
from ._results import (Activity, BakeSummary, BodyState, BondState, BreakCause, BreakEvent,
                       CacheBonds, CacheContents, CacheEvent, CacheFrame, ContactEvent, CutEvent,
                       DebrisEvent, Events, Hit, JointBreakEvent, JointState, OverlapEvent,
                       PieceState, RemovalEvent)
from ._scenes import bake, load_scene

# These use the classes above.
from . import materials, patterns, values

__all__ = [
    "ALL_LAYERS", "Acceleration", "Activity", "AlphaMode", "Anchor", "AngularVelocity",
    "BakeSummary", "BallJoint", "BodyId", "BodyOrPiece", "BodyState", "BondState", "Bounds", "Box",
    "BreakCause", "BreakEvent", "Cache", "CacheBonds", "CacheContents", "CacheEvent", "CacheFrame",
    "Capsule", "Collection", "CollisionGroup", "Compound", "CompoundPart", "ContactEvent",
    "Convex", "CutEvent", "Cutting", "Damping", "Debris", "DebrisEvent", "Decay", "DestructibleId",
    "Disable", "DistanceJoint", "Drag", "Effect", "Error", "Events", "Explosion", "FieldId",
    "Filter", "FixedJoint", "Force", "Grain", "HeightField", "HingeJoint", "Hit", "Impulse",
    "InputWarning", "Interior", "JointBreakEvent", "JointId", "JointState", "JointType", "Kill",
    "Limit", "LinearVelocity", "Material", "Mesh", "Motion", "Motor", "OverlapEvent", "PieceState",
    "Plane", "Player", "Ray", "Recorder", "Region", "Release", "RemovalEvent", "ScalarValue",
    "Shape", "Simd", "Sleep", "SliderJoint", "SpatialIndex", "Sphere", "Strain", "SurfaceMaterial",
    "TaperedCapsule", "Texture", "TextureSlot", "Torque", "Transform", "TriangleMesh", "UpAxis",
    "VectorValue", "World", "Wrap", "Zone", "__version__", "bake", "default_fracture_cache_folder",
    "export_cache", "export_collection", "fracture", "import_mesh", "import_texture", "load_cache",
    "load_collection", "load_scene", "materials", "mesh_extensions", "patterns", "refracture",
    "save_collection", "to_mesh", "values"]
