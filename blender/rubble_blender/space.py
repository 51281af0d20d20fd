"""Between Blender's space, with Z up and the scene's unit, and rubble's, with Y up in metres."""
from typing import Any

import numpy as np
from mathutils import Matrix, Vector


def y_up(vectors: Any) -> np.ndarray:
    return np.asarray(vectors, float)[..., [0, 2, 1]] * (1, 1, -1)


def z_up(vectors: Any) -> np.ndarray:
    return np.asarray(vectors, float)[..., [0, 2, 1]] * (1, -1, 1)


def metres_in_unit(scene: Any) -> float:
    return 1.0 if scene.unit_settings.system == "NONE" else scene.unit_settings.scale_length


def pose_keys(frame: Matrix, unit: float) -> dict[str, list[float]]:
    """For a scene file."""
    turn = frame.to_quaternion()
    return {"position": (y_up(frame.translation) * unit).tolist(),
            "rotation": [*y_up(turn[1:]).tolist(), turn.w]}


def blender_quaternions(rows: Any) -> np.ndarray:
    rows = np.asarray(rows, float)
    return np.concatenate([rows[..., 3:], z_up(rows[..., :3])], axis=-1)


def rigid_part(matrix: Matrix) -> Matrix:
    """Without its scale, shear and mirroring."""
    left, _, right = np.linalg.svd(np.array(matrix.to_3x3()))
    turn = left @ right
    return Matrix.Translation(matrix.translation) @ Matrix(turn * np.linalg.det(turn)).to_4x4()


def upright_frame(matrix: Matrix) -> Matrix:
    """Along the object's own axes, with the one nearest to vertical as z, so bricks lie level."""
    *others, up = sorted(rigid_part(matrix).to_3x3().col, key=lambda axis: abs(axis.z))
    x = max(others, key=lambda axis: abs(axis.x))
    x, z = Vector(x if x.x >= 0 else -x), Vector(up if up.z >= 0 else -up)
    return Matrix.Translation(matrix.translation) @ Matrix((x, z.cross(x), z)).transposed().to_4x4()
