"""Prints as JSON what Pixar's library finds in a stage.

usage: read_usd.py STAGE [TIME_CODE...]

A track's "corners" are those of its triangles in the world, for each time code; none while it is
invisible. Needs `pxr`, as from conda-forge's openusd.
"""
import json
import sys

from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade


def plain(value):
    return value.resolvedPath if isinstance(value, Sdf.AssetPath) else list(value)


def inputs_of(shader):
    """Each input's value, or else the output and the inputs of the shader that it comes from."""
    inputs = {"id": shader.GetShaderId()}
    for entry in shader.GetInputs():
        sources, invalid = entry.GetConnectedSources()
        assert not invalid, invalid
        inputs[entry.GetBaseName()] = entry.Get() if not sources else {
            "output": sources[0].sourceName, **inputs_of(UsdShade.Shader(sources[0].source))}
    return inputs


def bound_material(prim):
    return str(UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0].GetPath())


def corners_at(mesh, time):
    if mesh.ComputeVisibility(time) == UsdGeom.Tokens.invisible:
        return []
    matrix, points = mesh.ComputeLocalToWorldTransform(time), mesh.GetPointsAttr().Get()
    return [matrix.Transform(Gf.Vec3d(points[i])) for i in mesh.GetFaceVertexIndicesAttr().Get()]


def read_track(prim, times):
    track = {"path": str(prim.GetPath()), "name": prim.GetMetadata("displayName") or prim.GetName(),
             "samples": sum(attribute.GetNumTimeSamples() for attribute in prim.GetAttributes()),
             "corners": [[] for _ in times]}
    mesh = UsdGeom.Mesh(prim)
    if not mesh:
        return track
    indices, counts = mesh.GetFaceVertexIndicesAttr().Get(), mesh.GetFaceVertexCountsAttr().Get()
    points = mesh.GetPointsAttr().Get()
    valid, why = UsdGeom.Mesh.ValidateTopology(indices, counts, len(points))
    assert valid, why
    assert mesh.GetExtentAttr().Get() == UsdGeom.PointBased.ComputeExtent(points)

    materials = [bound_material(prim)] * len(counts)
    subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
    if subsets:
        valid, why = UsdGeom.Subset.ValidateFamily(mesh, UsdGeom.Tokens.face, "materialBind")
        assert valid, why
    for subset in subsets:
        for face in subset.GetIndicesAttr().Get():
            materials[face] = bound_material(subset.GetPrim())
    primvars = {primvar.GetPrimvarName(): primvar.ComputeFlattened()
                for primvar in UsdGeom.PrimvarsAPI(prim).GetPrimvarsWithAuthoredValues()}
    assert all(len(values) == len(indices) for values in primvars.values())
    return {**track, "corners": [corners_at(mesh, time) for time in times], "indices": indices,
            "materials": materials, "primvars": primvars}


def main():
    stage = Usd.Stage.Open(sys.argv[1])
    times = [Usd.TimeCode(float(time)) for time in sys.argv[2:]] or [Usd.TimeCode.Default()]
    groups = [prim for prim in stage.GetDefaultPrim().GetChildren() if prim.IsA(UsdGeom.Xform)]
    materials = [UsdShade.Material(prim) for prim in stage.Traverse()
                 if prim.IsA(UsdShade.Material)]
    json.dump({
        "up": UsdGeom.GetStageUpAxis(stage), "metres": UsdGeom.GetStageMetersPerUnit(stage),
        "fps": stage.GetTimeCodesPerSecond(),
        "frames": [stage.GetStartTimeCode(), stage.GetEndTimeCode()],
        "tracks": [read_track(prim, times) for group in groups for prim in group.GetChildren()],
        "materials": {str(material.GetPath()): {
            "name": material.GetPrim().GetMetadata("displayName"),
            **inputs_of(material.ComputeSurfaceSource()[0])} for material in materials},
    }, sys.stdout, default=plain)


if __name__ == "__main__":
    main()
