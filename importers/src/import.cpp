#include <core/file.hpp>
#include <new>
#include <rubble/import.hpp>

#include "adjust.hpp"
#include "readers.hpp"
#include "rig.hpp"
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

Result<void> fill(Draft& draft) {
  const Format& format = format_of(draft.path);
  const auto file = read_file(draft.path);
  if (!file) return file.error();
  if (file->empty()) throw BadFile("it is empty");
  format.read(*file, draft);
  return {};
}

Result<Mesh> read_mesh(Draft& draft, const ImportOptions& options) {
  if (auto filled = fill(draft); !filled) return filled.error();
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

Result<Skeleton> read_skeleton(Draft& draft, const ImportOptions& options) {
  if (const auto read = format_of(draft.path).read;
      read != read_gltf && read != read_fbx && read != read_dae) {
    throw BadFile("only glTF, GLB, FBX and DAE files hold skeletons");
  }
  DraftRig rig;
  draft.rig = &rig;
  if (auto filled = fill(draft); !filled) return filled.error();
  return finish_skeleton(draft, options);
}

template <class T>
Result<T> import_with(Result<T> (*read)(Draft&, const ImportOptions&),
                      const std::filesystem::path& path, const ImportOptions& options) {
  const std::string prefix = path.string() + ": ";
  try {
    Draft draft{.path = path};
    Result<T> result = read(draft, options);
    if (options.warnings) {
      for (const std::string& line : draft.warnings) options.warnings->push_back(prefix + line);
    }
    return result;
  } catch (const std::bad_alloc&) {
    return Error{prefix + "there is not enough memory to read it"};
  } catch (const std::exception& error) {
    return Error{prefix + error.what()};
  }
}

}  // namespace
}  // namespace importing

std::vector<std::string> mesh_extensions() {
  std::vector<std::string> extensions;
  for (const auto& format : importing::kFormats) extensions.emplace_back(format.extension);
  return extensions;
}

Result<Mesh> import_mesh(const std::filesystem::path& path, const ImportOptions& options) {
  return importing::import_with(importing::read_mesh, path, options);
}

Result<Skeleton> import_skeleton(const std::filesystem::path& path, const ImportOptions& options) {
  return importing::import_with(importing::read_skeleton, path, options);
}

}  // namespace rubble
