#!/usr/bin/python3
"""Judge the pieces in a .glb without trusting the program that wrote it.

usage: check_pieces.py PIECES.glb [VOLUME]

Each node with a mesh is one piece. Prints one JSON object and exits 0 when every
piece is closed and has positive volume, no cut face folds over itself, and the
volumes add up to VOLUME (cubic metres, if given) within 1e-4. Needs python3-numpy.
"""
import json
import struct
import sys

import numpy as np

DTYPES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}


class Glb:
    def __init__(self, path):
        with open(path, "rb") as file:
            data = file.read()
        (size,) = struct.unpack_from("<I", data, 12)
        self.doc = json.loads(data[20:20 + size])
        self.bin = data[28 + size:]

    def array(self, index):
        accessor = self.doc["accessors"][index]
        view = self.doc["bufferViews"][accessor["bufferView"]]
        dtype, width = np.dtype(DTYPES[accessor["componentType"]]), WIDTHS[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", dtype.itemsize * width), dtype.itemsize)
        return np.ndarray((accessor["count"], width), dtype, self.bin, start, strides)

    def pieces(self):
        """Yield each piece's triangles, shape (n, 3, 3), scaled and rotated but not moved."""
        stack = [(n, np.eye(3)) for n in self.doc["scenes"][self.doc.get("scene", 0)]["nodes"]]
        while stack:
            index, parent = stack.pop()
            node = self.doc["nodes"][index]
            linear = parent @ linear_part(node)
            stack += [(child, linear) for child in node.get("children", [])]
            if "mesh" in node:
                parts = [self.triangles(p) for p in self.doc["meshes"][node["mesh"]]["primitives"]]
                corners = np.concatenate(parts)
                corners = sum(corners[..., k:k + 1] * linear[:, k] for k in range(3))
                yield corners[:, ::-1] if np.linalg.det(linear) < 0 else corners

    def triangles(self, primitive):
        points = self.array(primitive["attributes"]["POSITION"]).astype(float)
        if "indices" in primitive:
            points = points[self.array(primitive["indices"]).ravel()]
        return points.reshape(-1, 3, 3)


def linear_part(node):
    if "matrix" in node:
        return np.reshape(node["matrix"], (4, 4)).T[:3, :3]
    x, y, z, w = node.get("rotation", (0, 0, 0, 1))
    skew = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return (np.eye(3) + 2 * w * skew + 2 * skew @ skew) * node.get("scale", (1, 1, 1))


def weld(corners):
    """Return the distinct positions and each triangle's indices, far sooner than np.unique."""
    rows = corners.reshape(-1, 3)
    order = np.lexsort(rows.T)
    rows = rows[order]
    fresh = np.ones(len(rows), bool)
    fresh[1:] = (rows[1:] != rows[:-1]).any(axis=1)
    numbers = np.empty(len(rows), np.int64)
    numbers[order] = np.cumsum(fresh) - 1
    return rows[fresh], numbers.reshape(-1, 3)


def measure(corners):
    """Return (closed, volume, area, folded area) of one piece, welded by exact position."""
    points, faces = weld(corners)
    tail, head = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    forward, backward = tail * len(points) + head, head * len(points) + tail
    by_forward, by_backward = np.argsort(forward), np.argsort(backward)
    closed = np.array_equal(forward[by_forward], backward[by_backward])

    a, b, c = np.moveaxis(corners - points.mean(axis=0), 1, 0)
    normals = np.cross(b - a, c - a) / 2
    areas = np.linalg.norm(normals, axis=1)
    folded = 0.0
    if closed:
        # Signed volume hides a badly triangulated cap; back-to-back neighbours reveal it.
        _, group, sharers = np.unique(forward[by_forward], return_inverse=True, return_counts=True)
        f, g = (order[sharers[group] == 1] // 3 for order in (by_forward, by_backward))
        opposed = (normals[f] * normals[g]).sum(axis=1) < -0.999999 * areas[f] * areas[g]
        folded = np.minimum(areas[f], areas[g])[opposed].sum() / 2
    return closed, (a * normals).sum() / 3, areas.sum(), folded


def judge(path, volume=None):
    pieces = list(Glb(path).pieces())
    if not pieces:
        return {"ok": False, "pieces": 0}
    closed, volumes, areas, folded = np.array([measure(piece) for piece in pieces]).T
    verdict = {
        "pieces": len(pieces),
        "triangles": sum(map(len, pieces)),
        "open": int((closed == 0).sum()),
        "inverted": int((volumes <= 0).sum()),
        "folded_share": float(folded.sum() / areas.sum()),
        "volume": float(volumes.sum()),
        "volume_error": None if volume is None else float(abs(volumes.sum() / volume - 1)),
    }
    sound = not verdict["open"] and not verdict["inverted"] and verdict["folded_share"] < 1e-4
    return {"ok": sound and (verdict["volume_error"] or 0) < 1e-4, **verdict}


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    result = judge(sys.argv[1], float(sys.argv[2]) if len(sys.argv) == 3 else None)
    print(json.dumps(result))
    sys.exit(not result["ok"])
