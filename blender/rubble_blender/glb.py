"""The little of binary glTF that passes between the add-on and the program.

Blender's own importer would hold up the interface, and bring copies of the materials.
"""
import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4}


def write(path: Path, surfaces: dict[str, dict[str, np.ndarray]]) -> None:
    """For each material's name, the attributes of its triangles' corners."""
    data = bytearray()
    views: list[dict[str, Any]] = []
    accessors: list[dict[str, Any]] = []

    def add(rows: np.ndarray) -> int:
        rows = rows.astype("<f4")
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": rows.nbytes})
        data.extend(rows.tobytes())
        accessors.append({"bufferView": len(accessors), "componentType": 5126, "count": len(rows),
                          "type": f"VEC{rows.shape[1]}"})
        return len(accessors) - 1

    primitives = [{"attributes": {name: add(rows) for name, rows in attributes.items()},
                   "material": index} for index, attributes in enumerate(surfaces.values())]
    text = json.dumps({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": primitives}], "materials": [{"name": name} for name in surfaces],
        "buffers": [{"byteLength": len(data)}], "bufferViews": views, "accessors": accessors})
    head = text.encode() + b" " * (-len(text) % 4)
    path.write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(head) + len(data), len(head),
                                 b"JSON") + head + struct.pack("<I4s", len(data), b"BIN") + data)


class Reader:
    def __init__(self, path: Path) -> None:
        content = path.read_bytes()
        (size,) = struct.unpack_from("<I", content, 12)
        self.json = json.loads(content[20:20 + size])
        self.data = memoryview(content)[28 + size:]

    def rows(self, index: int) -> np.ndarray:
        accessor = self.json["accessors"][index]
        view = self.json["bufferViews"][accessor["bufferView"]]
        kind, width = np.dtype(COMPONENTS[accessor["componentType"]]), WIDTHS[accessor["type"]]
        return np.ndarray((accessor["count"], width), kind, self.data,
                          view.get("byteOffset", 0) + accessor.get("byteOffset", 0),
                          (view.get("byteStride", kind.itemsize * width), kind.itemsize))
