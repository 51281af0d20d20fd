"""Holds docs/scene.schema.json to the parser: the same keys, choices, ranges and lengths.

It walks the schema, puts a probe at each place in the least scene that reaches it, and reads what
the parser says of that place.
"""
import json
import math
import re
import unittest

import jsonschema
import rubble
from harness import ROOT

SCHEMA = json.loads((ROOT / "docs/scene.schema.json").read_text())
UNLIKE_ANY = "q" * 40

# What a key needs beside it before the parser looks at its value.
PATTERNS = {"clusters": "clustered", "center": "impact", "radius": "impact", "axis": "slice",
            "stretch": "splinter", "size": "brick", "planes": "planes", "gap": "parts"}
COMPANIONS: dict[str, dict] = {
    **{f"fracture.{key}": {"pattern": pattern} for key, pattern in PATTERNS.items()},
    "fracture.interior_texture_size": {"interior_texture": "a"},
    "destructibles[0].import": {"mesh": "a"},
    **{f"destructibles[0].{key}": {"mesh": "a", "bonded_to": "b"}
       for key in ("seam_strength", "seam_gap")},
    **{f"grain.{key}": {"tension": 1, "compression": 1, "young_modulus": 1}
       for key in ("tension", "compression", "young_modulus", "direction")},
    "a.piece": {"name": "b"}, "b.piece": {"name": "b"}}


def options_of(schema):
    """Without references or alternatives."""
    if "$ref" in schema:
        return options_of(SCHEMA["definitions"][schema["$ref"].split("/")[-1]])
    return [each for part in schema.get("anyOf", []) for each in options_of(part)] or [schema]


def least(schema):
    schema = options_of(schema)[0]
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {key: least(schema["properties"][key]) for key in schema.get("required", [])}
    if schema["type"] == "array":
        items = schema["items"]
        return [least(each) for each in
                (items if isinstance(items, list) else [items] * schema.get("minItems", 0))]
    return {"string": "b", "boolean": True, "null": None}.get(schema["type"], 1)


def places(schema, path, put, seen):
    """Yields each place's path, its options, and a function from a value there to a scene."""
    yield path, options_of(schema), put
    for option in options_of(schema):
        if id(option) in seen:
            continue
        seen.add(id(option))
        for key, inner in option.get("properties", {}).items():
            place = f"{path}.{key}".lstrip(".")
            beside = next((keys for end, keys in COMPANIONS.items() if place.endswith(end)), {})
            yield from places(inner, place, lambda value, key=key, base=least(option) | beside:
                              put(base | {key: value}), seen)
        items = option.get("items", [])
        for index, inner in enumerate(items if isinstance(items, list) else [items]):
            yield from places(inner, f"{path}[{index}]", lambda value, i=index, base=least(option):
                              put([*base[:i], value, *base[i + 1:]]), seen)


def verdict(scene):
    """The parser's error without its file and line, or nothing."""
    scene = {**scene, "destructibles": scene.get("destructibles", [])}
    if isinstance(scene["destructibles"], list):
        scene["destructibles"] += [{"name": "b", "mesh": "b"}]
    try:
        rubble._native._scene_inputs(json.dumps(scene), "s")
    except rubble.Error as error:
        return str(error).removeprefix("s:1: ")
    return ""


def listed(message):
    return set(re.findall(r'"([^"]+)"', message.partition("; expected ")[2]))


class Schema(unittest.TestCase):
    def each_option(self, kind):
        count = 0
        for path, options, put in places(SCHEMA, "", lambda scene: scene, set()):
            for option in options:
                if kind in option:
                    count += 1
                    yield path, option, options, put
        self.assertGreater(count, 30)

    def test_the_examples_are_valid(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        for path in [*ROOT.glob("examples/scenes/*.json"), ROOT / "tests/promises/v1/scene.json"]:
            jsonschema.validate(rubble.load_scene(path), SCHEMA)
        with self.assertRaises(jsonschema.ValidationError):
            jsonschema.validate({"bodies": [{"shape": {"type": "box", "radius": 1}}]}, SCHEMA)

    def test_objects_have_the_same_keys(self):
        for path, option, _, put in self.each_option("properties"):
            for kind in option["properties"].get("type", {}).get("enum", [None]):
                base = least(option) | ({"type": kind} if kind else {})
                with self.subTest(path=path, kind=kind):
                    known = listed(verdict(put(base | {UNLIKE_ANY: 1})))
                    if path == "fields[0].filter":
                        known.remove("query_layers")  # Only to say why it is refused.
                    self.assertEqual(known, set(option["properties"]))
            for key in option.get("required", []):
                with self.subTest(path=path, missing=key):
                    self.assertNotEqual(
                        verdict(put({k: v for k, v in least(option).items() if k != key})), "")

    def test_choices_are_the_same(self):
        types = {}
        for path, option, _, put in self.each_option("enum"):
            said = verdict(put(UNLIKE_ANY))
            if path.endswith(".type"):
                types.setdefault(frozenset(listed(said)), set()).update(option["enum"])
            else:
                with self.subTest(path=path):
                    self.assertEqual(listed(said), set(option["enum"]), said)
        for theirs, ours in types.items():
            self.assertEqual(theirs, ours)

    def test_numbers_have_the_same_ranges(self):
        for path, option, _, put in self.each_option("minimum"):
            if re.search(r"triangles|^version|planes", path):
                continue  # Their ranges depend on other values.
            with self.subTest(path=path):
                said = verdict(put(-1e40))
                ends = re.match(re.escape(path)
                                + r": must be (a whole number )?from (\S+) to ([^ ,]+)",
                                said)
                self.assertTrue(ends, said)
                self.assertEqual(bool(ends[1]), option["type"] == "integer")
                self.assertTrue(math.isclose(float(ends[2]), option["minimum"]), said)
                self.assertTrue(math.isclose(float(ends[3]), option["maximum"]), said)

    def test_tuples_have_the_same_lengths(self):
        for path, option, _, put in self.each_option("maxItems"):
            with self.subTest(path=path):
                self.assertNotIn("not a list of", verdict(put(least(option))))
                self.assertIn("not a list of", verdict(put(least(option) + [1])))
