// glTF, FBX, DAE and 3MF. Each sample holds a tetrahedron with sides 1, 2 and 3 and volume 1.
#include <meshoptimizer.h>
#include <zip.h>

#include <map>

#include "measure.hpp"

namespace rubble::test::scene_formats_test {
namespace {

void check_solid(const Result<Mesh>& result, double volume, Vec3 low, Vec3 high) {
  const Mesh mesh = must(result);
  CHECK(is_closed(mesh));
  CHECK(signed_volume(mesh) == Approx(volume).epsilon(1e-5));
  check_near(bounds_of(mesh).low, low);
  check_near(bounds_of(mesh).high, high);
}

const std::string kPositions = bytes_of<Vec3>({{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}});
const std::string kIndices = bytes_of<uint8_t>({0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3});

/// A .glb in the making. Accessor 0 is the positions, and 1 the indices.
struct Gltf {
  std::string data, views, accessors, primitive = R"("attributes":{"POSITION":0},"indices":1)";
  std::string nodes = R"({"mesh":0})", more;
  int count = 0;

  explicit Gltf(const std::string& positions = kPositions, int type = 5126,
                const std::string& in_view = "", const std::string& in_accessor = "") {
    add(positions, "VEC3", 4, type, in_view, in_accessor);
    add(kIndices, "SCALAR", 12, 5121);
  }
  void add(const std::string& bytes, const std::string& shape, int rows, int type = 5126,
           const std::string& in_view = "", const std::string& in_accessor = "") {
    using std::to_string;
    views += R"(,{"buffer":0,"byteOffset":)" + to_string(data.size()) + R"(,"byteLength":)" +
             to_string(bytes.size()) + in_view + "}";
    accessors += R"(,{"bufferView":)" + to_string(count++) + R"(,"type":")" + shape +
                 R"(","count":)" + to_string(rows) + R"(,"componentType":)" + to_string(type) +
                 in_accessor + "}";
    data += bytes;
  }
  std::string json(const std::string& buffer = "{}") const {
    return R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[)" + nodes +
           R"(],"meshes":[{"primitives":[{)" + primitive + R"(}]}],"buffers":[)" + buffer +
           R"(],"bufferViews":[)" + views.substr(1) + R"(],"accessors":[)" + accessors.substr(1) +
           "]" + more + "}";
  }
  std::string glb() const {
    const std::string text = json();
    const auto size = [](size_t n) { return bytes_of({uint32_t(n)}); };
    return "glTF" + size(2) + size(28 + text.size() + data.size()) + size(text.size()) + "JSON" +
           text + size(data.size()) + std::string("BIN\0", 4) + data;
  }
  Result<Mesh> read() const { return Importer().read("a.glb", glb()); }
};

TEST_CASE("glTF nodes move, turn and mirror their meshes") {
  Gltf file;
  file.nodes = R"({"children":[1,2],"translation":[10,0,0],"rotation":[0,0,0.70710678,0.70710678]},
      {"mesh":0,"name":"plain"},{"mesh":0,"name":"mirrored","scale":[-2,1,1]},{"mesh":0})";
  file.add(bytes_of<Vec3>({{1, 1, 0}, {1, 1, 0}, {1, 1, 0}, {1, 1, 0}}), "VEC3", 4);
  file.primitive = R"("attributes":{"POSITION":0,"NORMAL":2},"indices":1)";
  check_solid(file.read(), 3, {8, -2, 0}, {10, 1, 3});
  const Mesh mesh = must(file.read());
  CHECK(mesh.parts == std::vector<std::string>{"plain", "mirrored"});
  check_near(mesh.normals.back(), normalized(Vec3{-2, -1, 0}));
}

TEST_CASE("glTF's other ways to give a shape") {
  const std::string small =
      bytes_of<int16_t>({0, 0, 0, 0, 100, 0, 0, 0, 0, 200, 0, 0, 0, 0, 300, 0});
  SECTION("quantised") {
    Gltf file(small, 5122, R"(,"byteStride":8)", R"(,"normalized":true)");
    file.nodes = R"({"mesh":0,"scale":[327.67,327.67,327.67]})";
    check_solid(file.read(), 1, {}, {1, 2, 3});
  }
  SECTION("meshopt") {
    meshopt_encodeVertexVersion(0);
    std::vector<uint8_t> packed(meshopt_encodeVertexBufferBound(4, 8));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), small.data(), 4, 8));
    const Gltf file({packed.begin(), packed.end()}, 5122,
                    R"(,"byteStride":8,"extensions":{"EXT_meshopt_compression":{"buffer":0,
                    "byteStride":8,"count":4,"mode":"ATTRIBUTES","byteLength":)" +
                        std::to_string(packed.size()) + "}}");
    check_solid(file.read(), 1e6, {}, {100, 200, 300});
    check_error(Importer().read("a.glb", replaced(file.glb(), "Stride\":8", "Stride\":7")),
                "impossible");
  }
  SECTION("instanced") {
    Gltf file;
    file.add(bytes_of<Vec3>({{0, 0, 0}, {5, 0, 0}, {0, 0, -7}}), "VEC3", 3);
    file.nodes = R"({"mesh":0,"scale":[2,1,1],
        "extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":2}}}})";
    check_solid(file.read(), 6, {0, 0, -7}, {12, 2, 3});
  }
  SECTION("sparse") {
    Gltf file(kPositions, 5126, "", R"(,"sparse":{"count":1,"values":{"bufferView":2},
        "indices":{"bufferView":1,"byteOffset":1,"componentType":5121}})");
    file.add(bytes_of<Vec3>({{0, 8, 0}}), "VEC3", 1);
    check_solid(file.read(), 4, {}, {1, 8, 3});
  }
  SECTION("a strip") {
    Gltf file;
    file.add(bytes_of<uint8_t>({0, 2, 1, 3, 0, 2}), "SCALAR", 6, 5121);
    file.primitive = R"("attributes":{"POSITION":0},"indices":2,"mode":5)";
    check_solid(file.read(), 1, {}, {1, 2, 3});
  }
  SECTION("morphed") {
    Gltf file;
    file.primitive += R"(,"targets":[{"POSITION":0}])";
    file.nodes = R"({"mesh":0,"weights":[1]})";
    check_solid(file.read(), 8, {}, {2, 4, 6});
  }
  SECTION("skinned, where the joints count and the mesh's node does not") {
    Gltf file;
    file.add(std::string(16, '\0'), "VEC4", 4, 5121);
    file.add(std::string(16, '\x40'), "VEC4", 4, 5121, "", R"(,"normalized":true)");
    file.add(bytes_of<float>({2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}), "MAT4", 1);
    file.primitive = R"("attributes":{"POSITION":0,"JOINTS_0":2,"WEIGHTS_0":3},"indices":1)";
    file.nodes = R"({"mesh":0,"skin":0,"scale":[9,9,9]},{"translation":[1,0,0]})";
    file.more = R"(,"skins":[{"joints":[1],"inverseBindMatrices":4}])";
    check_solid(file.read(), 2, {1, 0, 0}, {3, 2, 3});
  }
}

TEST_CASE("a .gltf finds its files, and its texture transforms are baked") {
  Importer io;
  Gltf file;
  file.add(bytes_of<Vec2>({{1, 0}, {1, 0}, {1, 0}, {1, 0}}), "VEC2", 4);
  file.primitive = R"("attributes":{"POSITION":0,"TEXCOORD_0":2},"indices":1,"material":0)";
  file.more = R"(,"materials":[{"occlusionTexture":{"index":0},"normalTexture":{"index":1},
      "pbrMetallicRoughness":{"baseColorTexture":{"index":0,"extensions":{"KHR_texture_transform":
          {"offset":[0.5,3],"scale":[2,5],"rotation":1.5707963267948966}}}}}],
      "textures":[{"source":0},{"source":1}],
      "images":[{"uri":"data:image/x-ppm;base64,UDYgMSAxIDI1NQr/AAA="},{"uri":"gone.png"}])";
  const std::string json = file.json(R"({"uri":"my%20data.bin"})");
  check_error(io.read("a.gltf", json), "my%20data.bin: the file is missing");
  io.write("my data.bin", file.data);
  const Mesh mesh = must(io.read("a.gltf", "\xef\xbb\xbf" + json));
  CHECK(io.warned("gone.png"));
  CHECK(mesh.textures.size() == 1);
  const SurfaceMaterial& material = mesh.materials.at(0);
  CHECK(material.normal_map.texture == -1);
  const Vec2 moved = mesh.uv_sets.at(material.base_color_map.uv_set).at(0);
  check_near({moved.x, moved.y, 0}, {0.5f, 1, 0});
  CHECK(mesh.uv_sets.at(material.occlusion_map.uv_set).at(0) == Vec2{1, 0});
}

TEST_CASE("damaged glTF is refused with the cause") {
  Importer io;
  const std::string glb = Gltf().glb();
  for (size_t size = 0; size < glb.size(); ++size)
    CHECK_FALSE(io.read("a.glb", glb.substr(0, size)).ok());
  const auto changed = [&](std::string_view from, std::string_view to) {
    return io.read("a.glb", replaced(glb, from, to));
  };
  check_error(changed("\"count\":4", "\"count\":5"), "past the end of its buffer view");
  check_error(changed("\"count\":4", "\"count\":3"),
              "mesh 0: a face uses vertex 3, but there are 3");
  check_error(changed("\"count\":12", "\"count\":11"), "threes");
  check_error(changed("\"mesh\":0", "\"mesh\":7"), "meshes[7] is used, but there are 1");
  check_error(changed("2.0", "1.0"), "version 2");
  check_error(changed(bytes_of({3.0f}), bytes_of({NAN})), "not finite");
  Gltf file;
  file.nodes = R"({"mesh":0,"children":[0]})";
  check_error(file.read(), "contains itself");
  file.more = R"(,"extensionsRequired":["ACME_packing"])";
  check_error(file.read(), "ACME_packing");
}

// In inches with Z up, and mirrored in x.
const std::string kFbx = R"(; FBX 7.7.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7700
}
GlobalSettings:  {
  Properties70:  {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
    P: "UnitScaleFactor", "double", "Number", "",2.54
  }
}
Objects:  {
  Geometry: 1, "Geometry::", "Mesh" {
    Vertices: *12 {
      a: 0,0,0,1,0,0,0,2,0,0,0,3
    }
    PolygonVertexIndex: *12 {
      a: 0,2,-2,0,1,-4,0,3,-3,1,2,-4
    }
  }
  Geometry: 3, "Geometry::", "Line" {
    Points: *3 {
      a: 0,0,0
    }
    PointsIndex: *1 {
      a: -1
    }
  }
  Model: 2, "Model::corner", "Mesh" {
    Properties70:  {
      P: "Lcl Scaling", "Lcl Scaling", "", "A",-1,1,1
    }
  }
}
Connections:  {
  C: "OO",2,0
  C: "OO",1,2
}
)";
constexpr float kInch = 0.0254f;

TEST_CASE("FBX comes in metres with Y up, and says what it lost") {
  Importer io;
  check_solid(io.read("a.fbx", kFbx), kInch * kInch * kInch, Vec3{-1, 0, -2} * kInch,
              {0, 3 * kInch, 0});
  CHECK(io.warnings.empty());
  CHECK(must(io.read("a.fbx", "\xef\xbb\xbf" + kFbx)).parts == std::vector<std::string>{"corner"});
  for (size_t size = 0; size < kFbx.size() - 2; ++size)
    CHECK_FALSE(io.read("a.fbx", kFbx.substr(0, size)).ok());

  const std::string broken = replaced(replaced(kFbx, "\"Line\"", "\"Mesh\""), "C: \"OO\",2,0",
                                      "C: \"OO\",2,0\nC: \"OO\",3,2");
  CHECK(must(io.read("a.fbx", broken)).triangles.size() == 4);
  CHECK(io.warned("cannot be read and is left out"));
}

const std::string kDae = R"(<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.5"/><up_axis> Z_UP </up_axis></asset>
<library_images><image id="red"><init_from>red.ppm</init_from></image></library_images>
<library_effects><effect id="fx"><profile_COMMON><technique sid="t"><lambert>
  <emission><color> 0 1 0 1 </color></emission>
  <diffuse><texture texture="red" texcoord="CHANNEL1"/></diffuse>
</lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="paint"><instance_effect url="#fx"/></material></library_materials>
<library_geometries><geometry id="shape"><mesh>
  <source id="points"><float_array id="numbers" count="12">0 0 0 1 0 0 0 2 0 0 0 3</float_array>
    <technique_common><accessor source="#numbers" count="4" stride="3">
      <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
    </accessor></technique_common></source>
  <vertices id="corners"><input semantic="POSITION" source="#points"/></vertices>
  <triangles count="4" material="m"><input semantic="VERTEX" source="#corners" offset="0"/>
    <input semantic="TEXCOORD" source="#points" offset="0" set="1"/>
    <p>0 2 1 0 1 3 0 3 2 1 2 3</p></triangles>
</mesh></geometry></library_geometries>
<library_nodes><node id="kit"><instance_geometry url="#shape"><bind_material><technique_common>
  <instance_material symbol="m" target="#paint">
    <bind_vertex_input semantic="CHANNEL1" input_semantic="TEXCOORD" input_set="1"/>
  </instance_material></technique_common></bind_material></instance_geometry></node></library_nodes>
<library_visual_scenes><visual_scene id="scene">
  <node id="a"><instance_node url="#kit"/></node>
  <node id="b"><scale>-4 1 1</scale><instance_node url="#kit"/></node>
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>)";

TEST_CASE("DAE is tidied and checked before Assimp sees it") {
  Importer io;
  io.write("red.ppm", kRedPixel);
  check_solid(io.read("a.dae", kDae), 5.0 / 8, {-2, 0, -1}, {0.5f, 1.5f, 0});
  const SurfaceMaterial material = must(io.read("a.dae", kDae)).materials.at(0);
  CHECK(material.base_color_map == TextureSlot{0, 0});
  CHECK(material.emissive == Color{0, 1, 0, 1});

  const auto changed = [&](std::string_view from, std::string_view to) {
    return io.read("a.dae", replaced(kDae, from, to));
  };
  check_error(io.read("a.dae", kDae.substr(0, kDae.find("<p>"))),
              "the XML is damaged or cut short");
  check_error(changed("0 0 3<", "<"), "<float_array> of \"numbers\" is cut short");
  check_error(changed("stride=\"3\"", "stride=\"4\""), "past the end of its array");
  check_error(changed("1 2 3</p>", "</p>"), "<triangles> of \"shape\" does not hold");
  check_error(changed("1 2 3</p>", "1 2 x</p>"), "whole numbers");
  check_error(changed("1 2 3</p>", "1 2 9</p>"), "not valid COLLADA");
  check_error(changed("url=\"#kit\"", "url=\"#a\""), "contains itself");
  check_error(changed("url=\"#shape\"", "url=\"other.dae#shape\""), "not in the file");
}

Result<Mesh> read_3mf(const std::string& model, std::map<std::string, std::string> members = {}) {
  members["3D/main.model"] = model;
  members["_rels/.rels"] = R"(<Relationships><Relationship Target="/3D/main.model"
      Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>)";
  const ScratchFolder folder;
  zipFile archive = zipOpen((folder / "a.3mf").c_str(), APPEND_STATUS_CREATE);
  for (const auto& [name, content] : members) {
    zipOpenNewFileInZip(archive, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, Z_DEFLATED,
                        6);
    zipWriteInFileInZip(archive, content.data(), unsigned(content.size()));
    zipCloseFileInZip(archive);
  }
  zipClose(archive, nullptr);
  return import_mesh(folder / "a.3mf");
}

TEST_CASE("3MF comes in metres with Y up, from every part of the archive") {
  const std::string model = R"(<model unit="inch"><resources>
    <basematerials id="1"><base name="red" displaycolor="#FF0000"/></basematerials>
    <m:colorgroup id="2"><m:color color="#00FF00FF"/></m:colorgroup>
    <object id="3" pid="1" pindex="0"><mesh><vertices><vertex x="0" y="0" z="0"/>
      <vertex x="1" y="0" z="0"/><vertex x="0" y="2" z="0"/><vertex x="0" y="0" z="3"/></vertices>
      <triangles><triangle v1="0" v2="2" v3="1"/><triangle v1="0" v2="1" v3="3"/>
      <triangle v1="0" v2="3" v3="2"/><triangle v1="1" v2="2" v3="3" pid="2" p1="0"/></triangles>
    </mesh></object></resources><build><item objectid="3"/></build></model>)";
  check_solid(read_3mf(model), kInch * kInch * kInch, {0, 0, -2 * kInch}, Vec3{1, 3, 0} * kInch);
  const Mesh mesh = must(read_3mf(model));
  CHECK(mesh.materials.at(mesh.triangle_materials.at(0)).base_color == Color{1, 0, 0, 1});
  CHECK(mesh.colors.at(mesh.triangles[3][2]) == Color{0, 1, 0, 1});

  const std::string assembly = R"(<model><resources><object id="1" name="gear"><components>
      <component p:path="/3D/part.model" objectid="3" transform="-1 0 0 0 1 0 0 0 1 0 0 0"/>
    </components></object></resources>
    <build><item objectid="1" transform="0 1 0 -1 0 0 0 0 1 10 0 0"/></build></model>)";
  check_solid(read_3mf(assembly, {{"3D/part.model", model}}), 1e-9, {0.008f, 0, 0},
              {0.01f, 0.003f, 0.001f});
  check_error(read_3mf(assembly), "/3D/part.model is missing");
  check_error(
      read_3mf(replaced(assembly, R"(p:path="/3D/part.model" objectid="3")", R"(objectid="1")")),
      "contains itself");
  check_error(read_3mf(replaced(model, "v3=\"3\"", "v3=\"4\"")), "vertex 4");
  check_error(read_3mf(replaced(model, "z=\"3\"", "z=\"3,5\"")), "z=\"3,5\"");
  check_error(read_3mf(replaced(model, "inch", "cubit")), "cubit");
}

}  // namespace
}  // namespace rubble::test::scene_formats_test
