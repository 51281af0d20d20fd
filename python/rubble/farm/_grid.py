"""Places in a scene, and the values that a sweep puts there."""
import copy
import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any

from .._basics import Error

NAMED_LISTS = ("destructibles", "bodies", "characters", "joints")
# What a scene that leaves one out has. A keyframe has no default: it follows the one before.
VECTORS = {"gravity": (0, -9.81, 0),
           **dict.fromkeys(("position", "velocity", "angular_velocity"), (0, 0, 0))}


def label_of(value: Any) -> str:
    """For a file's name. Two values never share one, even where case is ignored."""
    text = json.dumps(value, sort_keys=True)
    if re.fullmatch(r'-?[0-9.]{1,20}|true|false|"(?!true"|false")[a-z_]{1,20}"', text):
        return text.strip('"').replace("-", "_")
    words = "_".join(re.findall(r"[A-Za-z0-9.]+", text))[:24]
    return f"{words}~{hashlib.sha256(text.encode()).hexdigest()[:6]}"


def steps_to(place: str, scene: dict[str, Any]) -> list[Any]:
    """Keys and indices from the top. A place may start with the name of something."""
    for key in NAMED_LISTS:
        for index, entry in enumerate(scene.get(key, [])):
            if "name" in entry and place.startswith(entry["name"] + "."):
                return [key, index, *steps_to(place[len(entry["name"]) + 1:], {})]
    if not re.fullmatch(r"\w+(\.\w+|\[\d+\])*", place):
        raise Error(f"{place}: expected a place such as ball.velocity[2] or fields[0].radius")
    return [int(index) if index else key for key, index in re.findall(r"(\w+)|\[(\d+)\]", place)]


def changed(original: dict[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    scene = copy.deepcopy(original)
    for place, value in values.items():
        *way, last = steps_to(place, original)
        holder: Any = scene
        try:
            for step in way:
                if step in VECTORS and "keyframes" not in way:
                    holder.setdefault(step, list(VECTORS[step]))
                if step == "material" and isinstance(holder.get(step), str):
                    holder[step] = {"preset": holder[step]}
                holder = holder.setdefault(step, {}) if isinstance(step, str) else holder[step]
            if isinstance(last, int) != isinstance(holder, list):
                raise LookupError
            holder[last] = copy.deepcopy(value)
        except (LookupError, AttributeError, TypeError):
            raise Error(f"{place}: the scene has no such place; write it there first") from None
    return scene
