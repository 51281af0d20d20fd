"""Past each limit of docs/limits.md the refusal is clear, with 2 GB of memory; and no input decides
where files are written, or gets anything but an image embedded."""
import base64
import json
import os
import resource
import struct
import unittest

from harness import ProgramTest, box_obj

CAP = 2 << 30
BALL = {"shape": {"type": "sphere"}}


def gltf(nodes, triangles=1):
    """Every node may use mesh 0, whose triangles are all alike."""
    data = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0) + bytes([0, 1, 2]) * triangles
    return {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "buffers": [{"byteLength": len(data),
                         "uri": "data:;base64," + base64.b64encode(data).decode()}],
            "bufferViews": [{"buffer": 0, "byteLength": 36},
                            {"buffer": 0, "byteOffset": 36, "byteLength": 3 * triangles}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                          {"bufferView": 1, "componentType": 5121, "count": 3 * triangles,
                           "type": "SCALAR"}]}


def text_fbx(records):
    """A record is a name, its values and its own records."""
    return "".join(f"{name}: {json.dumps(values)[1:-1]} ; {{ \"\n"
                   + (f"{{\n{text_fbx(inner)}}} ; }}\n" if inner else "; }\n" * 2)
                   for name, values, inner in records)


def binary_fbx(records, version):
    word = "Q" if version >= 7500 else "I"
    head = struct.Struct(f"<3{word}B")
    file = bytearray(b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version))

    def append(records):
        for name, values, inner in records:
            data = b"".join(b"S" + struct.pack("<I", len(value)) + value.encode()
                            if isinstance(value, str) else b"L" + struct.pack("<q", value)
                            for value in values)
            start = len(file)
            file.extend(bytes(head.size) + name.encode() + data)
            if inner:
                append(inner)
            head.pack_into(file, start, len(file), len(values), len(data), len(name))
        file.extend(bytes(head.size))

    append(records)
    return file


def fbx_nodes(links):
    """Each link is a child and its parent. The root is 0."""
    return [("FBXHeaderExtension", [], [("FBXVersion", [7400], [])]),
            ("Objects", [], [("Model", [node, "Model::{a}", "Null"], [("Version", [232], [])])
                             for node in dict(links)]),
            ("Connections", [], [("C", ["OO", *link], []) for link in links])]


@unittest.skipIf(os.environ.get("RUBBLE_SANITIZED"), "a sanitizer reserves more than the cap")
class Limits(ProgramTest):
    def start(self, *arguments, **options):
        return super().start(*arguments, "--threads", 2, **options,
                             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)))

    def refuses_scene(self, words, scene):
        self.refused(1, words, "bake", self.write("scene.json", scene), "-o", "x.rcache")

    def test_scenes(self):
        many = {"shape": {"type": "box"}, "fracture": {"pieces": 500000}}
        self.refuses_scene("bodies: over the limit of 200000", {"bodies": [BALL] * 200001})
        self.refuses_scene("limit of 2000000 pieces", {"destructibles": [many] * 5})
        self.refuses_scene("to 500000",
                           {"destructibles": [{**many, "fracture": {"pieces": 500001}}]})
        self.refuses_scene("steps", {"duration": 1e6, "fps": 60})
        self.refuses_scene("nested more than 64", "[" * 100000)
        self.refuses_scene("limit of 4000000 values", "[" + "0," * 5000000 + "0]")
        self.refused(1, "limit of 256 MiB", "bake", "/dev/zero", "-o", "x.rcache")

    def test_instances_of_a_collection_count(self):
        self.rubble("fracture", self.write("a.obj", box_obj()), "-o", "a.rgc", "--pieces", 1000)
        self.refuses_scene("limit of 2000000 pieces",
                           {"destructibles": [{"collection": "a.rgc"}] * 2100})

    def test_meshes(self):
        copies = [{"children": list(range(1, 1001))}] + [{"mesh": 0}] * 1000
        self.refused(1, "more than 50000000 triangles", "info",
                     self.write("copies.gltf", gltf(copies, 100000)))
        for tag in ("node", "library_animations"):
            chain = "<COLLADA>" + f"<{tag}>" * 500000 + f"</{tag}>" * 500000 + "</COLLADA>"
            self.refused(1, "nested over 1000 deep", "info", self.write("chain.dae", chain))
        os.truncate(self.write("huge.stl", ""), 9 << 30)
        self.refused(1, "limit of 8192 MiB", "info", "huge.stl")

    def test_fbx_nesting(self):
        chain = [(node + 1, node) for node in range(20000)]
        for words, links in [("nested over 1000 deep", chain),
                             ("contains itself", [(1, 0), (2, 1), (1, 2)]),
                             ("1000000 instances", 2 * chain[:40])]:
            records = fbx_nodes(links)
            for file in (text_fbx(records).encode(), binary_fbx(records, 7400),
                         binary_fbx(records, 7500)):
                (self.folder / "a.fbx").write_bytes(file)
                self.refused(1, words, "info", "a.fbx")

        depth = 100000
        end = 27 + 27 * depth
        binary = binary_fbx([], 7400)[:27] + b"".join(
            struct.pack("<3IB", end - 13 * level, 0, 0, 1) + b"A" for level in range(depth))
        for file in (b"A: {\n" * depth + b"}\n" * depth, binary + bytes(13 * depth + 13)):
            (self.folder / "a.fbx").write_bytes(file)
            self.refused(1, "records are nested over 1000 deep", "info", "a.fbx")


class Strangers(ProgramTest):
    def test_names_do_not_lead_outside_and_only_images_are_embedded(self):
        secret = "not an image, and not for anyone else"
        self.write("secret.png", secret)
        (self.folder / "in").mkdir()
        (self.folder / "in/dot.ppm").write_bytes(b"P6 1 1 255 abc")
        self.write("in/a.mtl", "newmtl ../../up\nmap_Kd dot.ppm\nmap_Ke ../secret.png\n")
        self.write("in/a.obj", "mtllib a.mtl\no ../../up\nusemtl ../../up\nvt 0 0\n" + "\n".join(
            " ".join(word + "/1" * (line[0] == "f" and word != "f") for word in line.split())
            for line in box_obj().splitlines()))
        self.bake({"duration": 0.1, "destructibles": [{"name": "../../up", "mesh": "in/a.obj"}]})
        self.rubble("fracture", "in/a.obj", "-o", "a.rgc")
        (self.folder / "out/deep").mkdir(parents=True)
        before = set(self.files())
        for source, name, *flags in [("a.rgc", "x.obj"), ("a.rgc", "x.glb"),
                                     ("baked.rcache", "x.usda"),
                                     ("baked.rcache", "x2.glb", "--vat")]:
            self.rubble("export", source, "-o", f"out/deep/{name}", *flags)
        written = set(self.files()) - before
        self.assertTrue(any(name.endswith(".png") for name in written))
        for name in written:
            self.assertRegex(name, "^out/deep/x[^/]*$")
            self.assertNotIn(secret.encode(), (self.folder / name).read_bytes())
        self.refused(1, "secret.png", "fracture", "in/a.obj", "-o", "b.rgc", "--interior-texture",
                     "secret.png")

    def test_events_do_not_replace_the_scene(self):
        self.bake({"duration": 0.1, "bodies": [BALL]})
        self.write("spaced.json", '// "tracks":\n{"bodies" : []}')
        self.write("typo.json", '{duration: 3}')
        self.write("music.json", '{"tracks": []}')
        for name in ("scene.json", "spaced.json", "typo.json", "music.json"):
            self.refused(1, "would replace a scene", "export", "baked.rcache", "-o", name)
        for _ in range(2):
            self.rubble("export", "baked.rcache", "-o", "events.json")
        self.assertIn("bodies", json.loads((self.folder / "scene.json").read_text()))
