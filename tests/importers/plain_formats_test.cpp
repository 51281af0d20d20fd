// OBJ, STL, PLY and OFF, and what all formats share.
#include <random>

#include "measure.hpp"
#include "polygon.hpp"

namespace rubble::test::plain_formats_test {
namespace {

// One tetrahedron, of volume 4.5.
const std::string kVertices = "0 0 0\n2.25 0 0\n0 3 0\n0 0 4\n";
const std::string kFaces = "3 0 2 1\n3 0 1 3\n3 0 3 2\n3 1 2 3\n";
const std::string kObj =
    "v 0 0 0\nv 2.25 0 0\nv 0 3 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n";
const std::string kOff = "OFF\n4 4 0\n" + kVertices + kFaces;
const std::string kPlyHeader =
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"
    "property float z\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n";
const std::string kPly = kPlyHeader + kVertices + kFaces;
constexpr Vec3 kPoints[] = {{0, 0, 0}, {2.25f, 0, 0}, {0, 3, 0}, {0, 0, 4}};
constexpr Triangle kTriangles[] = {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}};

std::string text_stl() {
  constexpr const char* kLines[] = {"0 0 0", "2.25 0 0", "0 3 0", "0 0 4"};
  std::string text = "solid corner\n";
  for (const Triangle& t : kTriangles) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (const uint32_t v : t) text.append("vertex ").append(kLines[v]) += '\n';
    text += "endloop\nendfacet\n";
  }
  return text + "endsolid corner\n";
}

std::string binary_stl() {
  std::string file = "solid, though binary";
  file.resize(80, ' ');
  file += bytes_of<uint32_t>({4});
  for (const auto& [a, b, c] : kTriangles) {
    file += bytes_of<Vec3>({{}, kPoints[a], kPoints[b], kPoints[c]}) + bytes_of<uint16_t>({0});
  }
  return file;
}

/// Its first byte of data is a line feed.
std::string binary_ply(bool big_endian) {
  std::string file =
      replaced(kPlyHeader, "ascii", big_endian ? "binary_big_endian" : "binary_little_endian");
  file = replaced(file, "property float x", "property uchar flags\nproperty float x");
  const auto add = [&](auto value) {
    std::string bytes = bytes_of({value});
    if (big_endian) std::reverse(bytes.begin(), bytes.end());
    file += bytes;
  };
  for (const Vec3 p : kPoints) add('\n'), add(p.x), add(p.y), add(p.z);
  for (const auto& [a, b, c] : kTriangles) add('\3'), add(a), add(b), add(c);
  return file;
}

std::string utf16(const std::string& ascii) {
  std::string wide = "\xff\xfe";
  for (const char c : ascii) wide += {c, '\0'};
  return wide;
}

void check_tetrahedron(const std::string& name, const std::string& content) {
  INFO(name << ":\n" << content);
  const Mesh mesh = must(Importer().read(name, content));
  CHECK(mesh.triangles.size() == 4);
  CHECK(mesh.positions.size() == 4);
  CHECK(signed_volume(mesh) == Approx(4.5));
  CHECK(is_closed(mesh));
}

TEST_CASE("a file that cannot be a mesh is named, with the cause") {
  Importer io;
  check_error(import_mesh(io / "absent.obj"), "absent.obj");
  check_error(io.read("notes.txt", "v 0 0 0"), "notes.txt: its extension");
  check_error(io.read("notes", "v 0 0 0"), ".obj, .gltf, .glb");
  for (const std::string type : {"obj", "gltf", "glb", "fbx", "stl", "ply", "off", "dae", "3mf"}) {
    check_error(io.read("a." + type, ""), "a." + type + ": it is empty");
    check_error(io.read("a." + type, "<html>404: not found</html>\n"), "a." + type + ": ");
  }
}

TEST_CASE("text reads the same however it was saved or typed") {
  const auto [name, text] = GENERATE(std::pair{"a.OBJ", kObj}, std::pair{"a.Off", kOff},
                                     std::pair{"a.ply", kPly}, std::pair{"a.stl", text_stl()});
  for (const std::string& variant :
       {text, "\xef\xbb\xbf" + text, utf16(text), text.substr(0, text.size() - 1), text + "\x1a",
        replaced(text, "\n", "\r\n"), replaced(text, "\n", "\r"), replaced(text, "\n", " \n\n\t "),
        replaced(text, " ", " \t"), replaced(text, " ", "\xc2\xa0"),
        replaced(text, "\n", "\n# in C:\\meshes\\\n"), replaced(text, "2.25", "+225E-002"),
        replaced(text, "2.25", "2.25 \\\n")}) {
    check_tetrahedron(name, variant);
  }
  check_error(Importer().read(name, replaced(text, "2.25", "2,25")), "use a point for decimals");
  check_error(Importer().read(name, replaced(text, "2.25", "2.25x")), "found \"2.25x\"");
  for (const char* wrong : {"nan", "-inf", "1e39", "1.#QNAN"}) {
    check_error(Importer().read(name, replaced(text, "2.25", wrong)), "not finite");
  }
}

TEST_CASE("binary STL and PLY read despite their traps") {
  check_tetrahedron("a.stl", binary_stl());
  check_tetrahedron("a.stl", binary_stl() + '\n');
  check_tetrahedron("a.ply", binary_ply(false));
  check_tetrahedron("a.ply", binary_ply(true));
  check_error(Importer().read("a.stl", binary_stl() + binary_stl().substr(84)),
              "promises 4 triangles, but it holds 8");
}

TEST_CASE("a file that is cut short is refused") {
  Importer io;
  for (const auto& [name, file, spare] : {std::tuple{"a.off", kOff, 1},
                                          {"a.ply", kPly, 1},
                                          {"a.ply", binary_ply(false), 0},
                                          {"a.stl", binary_stl(), 0},
                                          {"a.stl", text_stl(), 13}}) {
    for (size_t size = 0; size < file.size() - spare; ++size) {
      INFO(name << " cut to " << size);
      CHECK_FALSE(io.read(name, file.substr(0, size)).ok());
    }
  }
  // OBJ has no counts, so only a cut within a line shows.
  check_error(io.read("a.obj", kObj.substr(0, kObj.size() - 3)), "line 8: a face has fewer");
  check_error(io.read("a.obj", kObj + "v 1 2"), "line 9: expected a number, but the file is cut");
  check_error(io.read("a.obj", kObj.substr(0, 8)), "no faces");
}

TEST_CASE("wrong indices and counts are refused with their place") {
  Importer io;
  check_error(io.read("a.obj", "f 1 2 5\n" + kObj),
              "line 1: a face uses vertex 5, but there are 4");
  check_error(io.read("a.obj", kObj + "f 0 1 2"), "line 9: a face uses vertex 0");
  check_error(io.read("a.obj", kObj + "f -5 1 2"), "vertex -5");
  check_error(io.read("a.obj", kObj + "f 1/1 2/1 3/1"), "UV 1, but there are 0");
  check_error(io.read("a.obj", "v0 0 0\n" + kObj), "line 1: \"v0\" is not an OBJ statement");
  check_error(io.read("a.off", replaced(kOff, "1 2 3", "1 2 4")), "line 10: a face uses vertex 4");
  check_error(io.read("a.off", kOff + "0 0 0\n"), "line 11: there is more");
  check_error(io.read("a.off", kOff + "3 0 1 9\n"), "line 11: a face uses vertex 9");
  check_error(io.read("a.off", replaced(kOff, "4 4", "4 999999999999")), "cut short");
  check_error(io.read("a.ply", replaced(kPly, "1 2 3", "1 2 4")), "a face uses vertex 4");
  check_error(io.read("a.ply", replaced(kPly, "face 4", "face 3")), "line 17: there is more");
}

TEST_CASE("an OFF file with more faces than it promises is read whole, with a warning") {
  Importer io;
  CHECK(is_closed(must(io.read("a.off", replaced(kOff, "4 4", "4 3")))));
  CHECK(io.warned("promises 3 faces, but there are 4"));
}

TEST_CASE("OFF keeps faces of any number of sides, in any order") {
  constexpr int kSides = 40;  // A prism over a parabola, with its ends among its walls.
  std::string vertices, walls, bottom = std::to_string(kSides), top = bottom;
  const auto index = [](int i, int level) { return " " + std::to_string(i % kSides * 2 + level); };
  for (int i = 0; i < kSides; ++i) {
    for (const char* z : {" 0\n", " 1\n"})
      vertices += std::to_string(i) + " " + std::to_string(i * i) + z;
    walls += "# a wall\n4" + index(i, 0) + index(i + 1, 0) + index(i + 1, 1) + index(i, 1) + "\n";
    bottom += index(kSides - 1 - i, 0);
    top += index(i, 1);
  }
  const Mesh mesh =
      must(Importer().read("a.off", "OFF\n80 42 0\n" + vertices + top + "\n" + walls + bottom));
  CHECK(is_closed(mesh));
  CHECK(signed_volume(mesh) == Approx((39 * 39 * 39 - 39) / 6.0));
}

TEST_CASE("a scale and an up axis turn a mesh without mirroring it") {
  const Importer io;
  const auto path = io.write("a.obj", replaced(kObj, "f 1 3 2", "vn 0 0 -1\nf 1//1 3//1 2//1"));
  const Mesh z_up = must(import_mesh(path, {.scale = 0.5, .up = UpAxis::Z}));
  check_near(bounds_of(z_up).low, {0, 0, -1.5f});
  check_near(bounds_of(z_up).high, {1.125f, 2, 0});
  CHECK(signed_volume(z_up) == Approx(4.5 / 8));
  CHECK(z_up.normals.at(0) == Vec3{0, -1, 0});
  const Mesh x_up = must(import_mesh(path, {.up = UpAxis::X}));
  CHECK(bounds_of(x_up).high.y == 2.25f);
  CHECK(signed_volume(x_up) == Approx(4.5));
  for (const double scale : {0.0, -1.0, double(NAN), 1e300})
    check_error(import_mesh(path, {.scale = scale}), "finite");
}

TEST_CASE("parts are chosen by name") {
  using Names = std::vector<std::string>;
  const Importer io;
  io.write("red.ppm", kRedPixel);
  io.write("black.ppm", replaced(kRedPixel, std::string("\xff"), std::string(1, '\0')));
  io.write("a.mtl", "newmtl red\nmap_Kd red.ppm\nnewmtl black\nmap_Kd black.ppm\n");
  const auto path = io.write("a.obj",
                             "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 9\nvt 0 0\n"
                             "o Wall.001\nusemtl red\nf 1/1 2/1 4/1\no Wall.002\nf 1/1 3/1 4/1\n"
                             "o T\xc3\xbcr\nusemtl black\nf 1/1 2/1 3/1\n");
  const auto read = [&](const Names& only, const Names& skip = {}) {
    return import_mesh(path, {.only = only, .skip = skip});
  };
  CHECK(must(read({"Wall*"})).parts == Names{"Wall.001", "Wall.002"});
  CHECK(must(read({"*l*0?"}, {"*1"})).parts == Names{"Wall.002"});
  CHECK(must(read({"T?r", "Wall.001"})).triangles.size() == 2);
  CHECK(must(read({"*"})) == must(import_mesh(path)));

  const Mesh door = must(read({}, {"W*"}));
  CHECK(door.positions.size() == 3);
  CHECK(bounds_of(door).high == Vec3{1, 1, 0});
  REQUIRE((door.materials.size() == 1 && door.textures.size() == 1));
  CHECK(door.textures.at(door.materials[0].base_color_map.texture).name == "black.ppm");

  check_error(read({"wall"}), R"(named "wall"; similar names are "Wall.001", "Wall.002")");
  check_error(read({}, {"roof"}), R"(named "roof"; the parts are "T)");
  check_error(read({"Wall.001"}, {"Wall*"}), "leaves no faces");
}

TEST_CASE("other spellings of the same faces") {
  check_tetrahedron("a.obj", replaced(kObj, "f 2 3 4", "f -3/ -2// -1 # last\nv 9 9 9\nl 1 5"));
  check_tetrahedron("a.off", replaced(kOff, "OFF\n", "OFF"));
  check_tetrahedron("a.off", replaced(kOff, "OFF\n", ""));
  check_tetrahedron("a.ply", replaced(kPlyHeader, "face 4", "tristrips 1") + kVertices +
                                 "9 0 2 1 3 0 -1 0 3 2\n");
}

TEST_CASE("colours become linear, from vertices or faces") {
  Importer io;
  const std::string ply =
      replaced(kPlyHeader, "element face",
               "property uchar red\nproperty uchar green\nproperty uchar blue\nelement face") +
      replaced(kVertices, "\n", " 255 51 0\n") + kFaces;
  for (const auto& [name, file] :
       {std::pair{"a.ply", ply},
        {"a.off", "COFF 4 4 0\n" + replaced(kVertices, "\n", " 255 51 0 255\n") + kFaces},
        {"a.off", "OFF 4 4 0\n" + kVertices + replaced(kFaces, "\n", " 1 0.2 0\n")},
        {"a.obj", replaced(kObj, "v 0 0 0", "v 0 0 0 1 0.2 0")}}) {
    const Color color = must(io.read(name, file)).colors.at(0);
    check_near({color.r, color.g, color.b}, {1, std::pow(0.255f / 1.055f, 2.4f), 0});
    CHECK(color.a == 1);
  }
}

TEST_CASE("an OBJ keeps its parts, materials, textures, UVs and normals") {
  Importer io;
  std::filesystem::create_directory(io / "Maps");
  io.write("Maps/red brick.PPM", kRedPixel);
  io.write("notes.png", "not an image");
  io.write("my walls.mtl",
           "newmtl Material #1\nKd 0.5 0.25 0\nd 0.5\nPr 0.25\nKe oops\nmap_Ke gone.png\n"
           "newmtl brick\nKd 0 0 0\nmap_Kd -s 2 4 1 -o 0.5 0 -clamp on maps\\Red Brick.ppm\n"
           "norm notes.png\nnewmtl unused\nmap_Kd unused.png\n");
  const Mesh mesh =
      must(io.read("a.obj",
                   "mtllib my walls.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.25 0.125\nvn 0 3 0\n"
                   "o left wing\nf 1 2 3\nusemtl Material #1\nf 1/1/1 2/1/1 3/1/1\n"
                   "o right\nusemtl brick\nf 1/1/1 2/1/1 3/1/1\n"));
  CHECK(mesh.parts == std::vector<std::string>{"left wing", "right"});
  CHECK(mesh.triangle_parts == std::vector<uint32_t>{0, 0, 1});
  CHECK(mesh.triangle_materials == std::vector<uint32_t>{2, 0, 1});
  CHECK(mesh.materials.at(0) == SurfaceMaterial{.name = "Material #1",
                                                .base_color = {0.5f, 0.25f, 0, 0.5f},
                                                .roughness = 0.25f,
                                                .alpha_mode = AlphaMode::Blend});
  CHECK(mesh.materials.at(1) ==
        SurfaceMaterial{.name = "brick", .base_color_map = {0, 0, Wrap::Clamp, Wrap::Clamp}});
  REQUIRE(mesh.textures.size() == 1);
  CHECK(mesh.textures[0].bytes.at(1) == 'P');
  CHECK(mesh.normals.at(mesh.triangles[0][0]) == Vec3{0, 0, 1});
  CHECK(mesh.normals.at(mesh.triangles[1][0]) == Vec3{0, 1, 0});
  CHECK(mesh.uv_sets.at(0).at(mesh.triangles[1][0]) == Vec2{0.25f, 0.875f});
  CHECK(mesh.uv_sets.at(0).at(mesh.triangles[2][0]) == Vec2{1, 0.5f});
  CHECK(io.warnings.size() == 3);
  CHECK(io.warned("my walls.mtl: line 5"));
  CHECK(io.warned("gone.png is left out: the file is missing"));
  CHECK(io.warned("notes.png is left out: it is not a PNG"));

  // A PNG is told by its content and kept as it is, unless it is cut short.
  const std::string png(mesh.textures[0].bytes.begin(), mesh.textures[0].bytes.end());
  const std::string obj = "mtllib b.mtl\nusemtl a\nv 0 0 0\nvt 0 0\nf 1/1 1/1 1/1";
  io.write("b.mtl", "newmtl a\nmap_Kd C:\\art\\red.jpg");
  io.write("red.jpg", png);
  CHECK(must(io.read("b.obj", obj)).textures ==
        std::vector<Texture>{{"red.jpg", mesh.textures[0].bytes}});
  io.write("red.jpg", png.substr(0, png.size() - 12));
  CHECK(must(io.read("b.obj", obj)).textures.empty());
}

TEST_CASE("a mesh too far away for floats gets a warning") {
  Importer io;
  must(io.read("a.obj", "v 5e6 0 0\nv 5000001.1 0 0\nv 5e6 1 0\nf 1 2 3"));
  CHECK(io.warned("far from the origin"));
}

/// Checks that the triangles have the polygon's outline and, if it is simple, its area.
void check_polygon(const std::vector<Vec2>& outline, bool simple) {
  Mesh mesh;
  std::vector<uint32_t> corners;
  double area = 0;
  for (size_t i = 0; i < outline.size(); ++i) {
    const Vec2 a = outline[i], b = outline[(i + 1) % outline.size()];
    area += (double(a.x) * b.y - double(a.y) * b.x) / 2;
    mesh.positions.push_back({a.y, 7, a.x});
    corners.push_back(uint32_t(i));
  }
  importing::add_polygon(mesh, corners);
  REQUIRE(mesh.triangles.size() == outline.size() - 2);
  if (simple) CHECK(surface_area(mesh) == Approx(std::abs(area)).epsilon(1e-9));
  for (uint32_t i = 2; i < outline.size(); ++i) mesh.triangles.push_back({0, i, i - 1});
  CHECK(is_closed(mesh));
}

void check_from_every_corner(std::vector<Vec2> outline) {
  for (size_t i = 0; i < outline.size(); ++i) {
    std::rotate(outline.begin(), outline.begin() + 1, outline.end());
    check_polygon(outline, true);
    check_polygon({outline.rbegin(), outline.rend()}, true);
  }
}

TEST_CASE("polygons become triangles that cover them once") {
  check_from_every_corner({{0, 0}, {4, 2}, {0, 4}, {1, 2}});
  // Corners in line and repeated.
  check_from_every_corner({{0, 0}, {1, 0}, {2, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}});
  // Two holes, each joined by a slit.
  check_from_every_corner({{0, 0},
                           {1, 1},
                           {1, 2},
                           {2, 2},
                           {2, 1},
                           {1, 1},
                           {0, 0},
                           {5, 0},
                           {4, 1},
                           {3, 1},
                           {3, 2},
                           {4, 2},
                           {4, 1},
                           {5, 0},
                           {5, 3},
                           {0, 3}});
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<Vec2> comb, scribble;
    const int width = round == 0 ? 20000 : 2 + round % 30;
    for (int x = 0; x < width; ++x) comb.push_back({float(x), -float(1 + random() % 4)});
    for (int x = width; x-- > 0;) comb.push_back({float(x), float(random() % 4)});
    check_polygon(comb, true);
    for (int i = 0; i < 4 + round % 30; ++i)
      scribble.push_back({float(random() % 6), float(random() % 6)});
    check_polygon(scribble, false);
  }
}

}  // namespace
}  // namespace rubble::test::plain_formats_test
