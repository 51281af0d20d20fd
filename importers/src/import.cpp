#include <core/file.hpp>
#include <new>
#include <rubble/import.hpp>

#include "adjust.hpp"
#include "readers.hpp"
#include "text.hpp"

namespace rubble {
namespace importing {
namespace {

struct Format {
  std::string_view extension;
  void (*read)(std::string_view file, Draft& draft);
};

constexpr Format kFormats[] = {{".obj", read_obj}, {".gltf", read_gltf}, {".glb", read_gltf},
                               {".fbx", read_fbx}, {".stl", read_stl},   {".ply", read_ply},
                               {".off", read_off}, {".dae", read_dae},   {".3mf", read_3mf}};

const Format& format_of(const std::filesystem::path& path) {
  const std::string extension = lower_case(path.extension().string());
  std::string known;
  for (const Format& format : kFormats) {
    if (format.extension == extension) return format;
    known.append(known.empty() ? "" : ", ").append(format.extension);
  }
  throw BadFile("its extension is not that of a mesh format: " + known);
}

Result<Mesh> read(Draft& draft, const ImportOptions& options) {
  const Format& format = format_of(draft.path);
  {
    const auto file = read_file(draft.path);
    if (!file) return file.error();
    if (file->empty()) throw BadFile("it is empty");
    format.read(*file, draft);
  }
  if (draft.mesh.triangles.empty()) throw BadFile("it has no faces");
  if (draft.mesh.parts.empty()) {
    draft.mesh.triangle_parts.assign(draft.mesh.triangles.size(), draft.add_part(""));
  }
  choose_parts(draft, options);
  scale_and_turn(draft.mesh, options);
  Mesh mesh = finish(draft);
  if (const auto valid = validate(mesh); !valid) throw BadFile(valid.error().message);
  return mesh;
}

}  // namespace
}  // namespace importing

std::vector<std::string> mesh_extensions() {
  std::vector<std::string> extensions;
  for (const auto& format : importing::kFormats) extensions.emplace_back(format.extension);
  return extensions;
}

Result<Mesh> import_mesh(const std::filesystem::path& path, const ImportOptions& options) {
  const std::string prefix = path.string() + ": ";
  try {
    importing::Draft draft{.path = path};
    auto mesh = importing::read(draft, options);
    if (options.warnings) {
      for (const std::string& line : draft.warnings) options.warnings->push_back(prefix + line);
    }
    return mesh;
  } catch (const std::bad_alloc&) {
    return Error{prefix + "there is not enough memory to read it"};
  } catch (const std::exception& error) {
    return Error{prefix + error.what()};
  }
}

}  // namespace rubble
