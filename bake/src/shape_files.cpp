#include "shape_files.hpp"

#include <map>
#include <utility>

#include "collection/shape_set.hpp"
#include "importers/grey_image.hpp"
#include "job.hpp"
#include "skeleton_files.hpp"
#include "stretch.hpp"

namespace rubble::baking {
namespace {

/// The surface of all the pieces, in the collection's frame.
Mesh whole_mesh(const Collection& collection) {
  Mesh mesh = collection.data().mesh;
  for (const Piece& piece : collection.pieces())
    for (uint32_t v = piece.vertices.first; v < piece.vertices.end(); ++v)
      mesh.positions[v] += piece.center;
  return mesh;
}

class ShapeLoader {
 public:
  explicit ShapeLoader(const JobContext& context) : context_(context) {}

  Result<void> load(const std::vector<ShapeFile>& files, Shape& whole) {
    for (const ShapeFile& file : files) {
      Shape& shape = file.part ? std::get<Compound>(whole).parts[*file.part].shape : whole;
      auto* field = std::get_if<HeightField>(&shape);
      if (auto done = field ? load_heights(file, *field) : load_surface(file, shape); !done)
        return at(file.place, done.error());
      if (auto valid = validate(shape); !valid)
        return at(file.place, at(file.path.string(), valid.error()));
    }
    return {};
  }

  /// For a body whose shape is a mesh.
  Result<void> share_and_repair(SceneFile::Body& body) {
    Shape& shape = body.options.shape;
    const uint32_t number = distinct_.add(shape);
    const auto& mesh = std::get<TriangleMesh>(distinct_.shapes()[number]);
    if (body.options.motion != Motion::Dynamic) {
      shape.emplace<TriangleMesh>(mesh);
      return {};
    }
    if (!solids_.contains(number)) {
      const std::string name = body.files.empty() ? "its mesh" : body.files[0].path.string();
      const Result<TriangleMesh> solid = solid_of(mesh, body.place + ": " + name);
      if (!solid) return solid.error();
      solids_.emplace(number, *solid);
    }
    shape.emplace<TriangleMesh>(solids_.at(number));
    return {};
  }

 private:
  struct Loaded {
    ImportOptions importing;
    Vec3 scale;
    TriangleMesh mesh;
  };

  static Result<void> load_heights(const ShapeFile& file, HeightField& field) {
    Result<importing::GreyImage> image = importing::import_grey_image(file.path);
    if (!image) return image.error();
    field.columns = image->width;
    field.heights = std::move(image->values);
    for (float& height : field.heights) height *= file.scale.y;
    return {};
  }

  Result<void> load_surface(const ShapeFile& file, Shape& shape) {
    const Result<TriangleMesh> mesh = mesh_of(file, file.scale);
    if (!mesh) return mesh.error();
    if (auto* convex = std::get_if<Convex>(&shape))
      convex->points = mesh->mesh().positions;
    else
      shape.emplace<TriangleMesh>(*mesh);
    return {};
  }

  Result<TriangleMesh> mesh_of(const ShapeFile& file, Vec3 scale) {
    std::vector<Loaded>& known = loaded_[file.path];
    for (const Loaded& loaded : known)
      if (loaded.scale == scale && loaded.importing == file.importing) return loaded.mesh;

    constexpr Vec3 kUnscaled{1, 1, 1};
    Result<Mesh> mesh = Mesh{};
    if (scale == kUnscaled)
      mesh = load_mesh(file.path, file.importing, context_);
    else if (const Result<TriangleMesh> original = mesh_of(file, kUnscaled))
      mesh = original->mesh();
    else
      return original.error();
    if (!mesh) return mesh.error();
    stretch(*mesh, scale);
    known.push_back({file.importing, scale, TriangleMesh(std::move(*mesh))});
    return known.back().mesh;
  }

  /// A mesh that needs repair is fractured into one piece.
  Result<TriangleMesh> solid_of(const TriangleMesh& shape, const std::string& name) const {
    const Result<MeshDiagnosis> diagnosis = diagnose(shape.mesh());
    if (!diagnosis) return at(name, diagnosis.error());
    if (diagnosis->repairs.empty()) return shape;
    FractureReport report;
    const auto whole = fracture_mesh(shape.mesh(), name, {.pieces = 1}, context_, report);
    if (!whole) return whole.error();
    std::string warning = name + " was repaired, because a dynamic body must be a solid";
    for (size_t i = 0; i < report.repairs.size(); ++i)
      warning.append(i == 0 ? ": " : "; ").append(report.repairs[i]);
    warn(context_, warning);
    return TriangleMesh(whole_mesh(*whole));
  }

  const JobContext& context_;
  std::map<std::filesystem::path, std::vector<Loaded>> loaded_;
  ShapeSet distinct_;
  std::map<uint32_t, TriangleMesh> solids_;  ///< By the number in `distinct_` of what each was.
};

}  // namespace

Result<void> load_shapes(SceneFile& scene, const JobContext& context) {
  ShapeLoader loader(context);
  for (SceneFile::Destructible& entry : scene.destructibles)
    if (entry.source.shape)
      if (auto loaded = loader.load(entry.files, *entry.source.shape); !loaded) return loaded;
  for (SceneFile::Body& body : scene.bodies) {
    if (auto loaded = loader.load(body.files, body.options.shape); !loaded) return loaded;
    if (std::holds_alternative<TriangleMesh>(body.options.shape))
      if (auto ready = loader.share_and_repair(body); !ready) return ready;
  }
  for (SceneFile::Character& entry : scene.characters) {
    for (SceneFile::BoneChange& change : entry.changes)
      if (change.collider)
        if (auto loaded = loader.load(change.files, *change.collider); !loaded) return loaded;
    if (auto loaded = load_skeleton(entry, context); !loaded) return loaded;
  }
  return {};
}

}  // namespace rubble::baking
