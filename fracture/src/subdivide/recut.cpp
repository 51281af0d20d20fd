#include "subdivide/recut.hpp"

#include "collection/geometry.hpp"
#include "core/random.hpp"
#include "core/stopwatch.hpp"
#include "cut_pieces.hpp"
#include "repair/repair.hpp"
#include "subdivide/confine.hpp"
#include "subdivide/subdivide.hpp"

namespace rubble::cutting {
namespace {

constexpr size_t kMostPieces = 500'000;
constexpr double kHullSlack = 2e-5;  // Of the collection's diagonal.

Error too_many_pieces() {
  return {"that would make more than " + std::to_string(kMostPieces) + " pieces"};
}

/// Rounding can leave a piece passing a little through itself. It is repaired only if it must be.
template <class Cut>
Result<CollectionData> cut_or_repair(const Mesh& mesh, const Job& job, const Cut& cut) {
  const Result<Solid> solid = make_solid(mesh);
  Result<CollectionData> data = solid ? cut(mesh, *solid) : solid.error();
  if (data) return data;
  const Result<Repaired> repaired = repair(mesh, {}, job);
  return repaired && repaired->mesh ? cut(*repaired->mesh, repaired->solid) : data;
}

/// The pieces that reach beyond rounding to both sides of a plane.
std::vector<uint32_t> pieces_across(const CollectionData& data, Vec3d point, Vec3d normal,
                                    double rounding) {
  std::vector<uint32_t> across;
  for (uint32_t i = 0; i < data.pieces.size(); ++i) {
    const double center = dot(Vec3d(data.pieces[i].center) - point, normal);
    bool above = false, below = false;
    for (const Vec3 position : data.pieces[i].vertices.of(data.mesh.positions)) {
      const double height = center + dot(Vec3d(position), normal);
      above |= height > rounding;
      below |= height < -rounding;
    }
    if (above && below) across.push_back(i);
  }
  return across;
}

/// The same options for a mesh whose origin is at `origin`.
FractureOptions seen_from(Vec3 origin, FractureOptions options) {
  for (Vec3d& site : options.sites) site -= Vec3d(origin);
  const auto shift = [&](auto& pattern) {
    if constexpr (requires { pattern.center; }) {
      if (pattern.center) *pattern.center -= origin;
    } else if constexpr (requires { pattern.planes; }) {
      for (patterns::Planes::Plane& plane : pattern.planes) plane.point -= origin;
    }
  };
  std::visit(shift, options.pattern);
  return options;
}

/// Whether a blow is too far from these bounds to break what is in them.
bool is_out_of_reach(const Pattern& pattern, const Bounds& bounds) {
  const auto beyond = [&](const std::optional<Vec3>& center, float reach) {
    return center && length(*center - min(max(*center, bounds.low), bounds.high)) > reach;
  };
  const float diagonal = length(bounds.size());
  if (const auto* impact = std::get_if<patterns::Impact>(&pattern))
    return beyond(impact->center, impact->radius.value_or(diagonal));
  const auto* radial = std::get_if<patterns::Radial>(&pattern);
  return radial && beyond(radial->center, diagonal);
}

/// A radius that reaches a piece's bounds may still miss the piece, or be many times its size.
/// The blow then falls on the nearest place in the bounds.
Result<CollectionData> cut_piece(const Mesh& mesh, Stages stages, FractureOptions options,
                                 const Job& job, FractureReport& report) {
  const auto cut = [&](const Mesh& sound, const Solid& its_solid) {
    return stages(sound, its_solid, options, job, report);
  };
  Result<CollectionData> fragments = cut_or_repair(mesh, job, cut);
  auto* impact = std::get_if<patterns::Impact>(&options.pattern);
  if (fragments || !impact || !impact->radius) return fragments;
  const Bounds bounds = bounds_of(mesh);
  if (impact->center) impact->center = min(max(*impact->center, bounds.low), bounds.high);
  impact->radius.reset();
  return cut_or_repair(mesh, job, cut);
}

}  // namespace

Result<CollectionData> cut_along(const patterns::Planes& pattern, const Mesh& mesh,
                                 const Solid& solid, const FractureOptions& options, const Job& job,
                                 FractureReport& report) {
  if (pattern.planes.empty()) return Error{"the pattern needs at least one plane"};
  for (size_t i = 0; i < pattern.planes.size(); ++i)
    if (const auto [point, normal] = pattern.planes[i];
        !is_finite(point) || !is_finite(normal) || normal == Vec3{})
      return Error{"plane " + std::to_string(i + 1) +
                   " needs a finite point, and a finite normal that is not zero"};

  const Bounds bounds = bounds_of(mesh);
  const double size = length(Vec3d(bounds.size()));
  const Job quiet{job.executor};
  Result<CollectionData> data =
      cut_pieces(mesh, solid, {.sites = {Vec3d(bounds.center())}, .interior = options.interior},
                 quiet, report);
  if (!data) return data;
  const size_t uncut = data->pieces.size();
  Stopwatch watch;
  for (size_t i = 0; i < pattern.planes.size(); ++i) {
    job.report("cut", float(i) / float(pattern.planes.size()));
    const Vec3d point(pattern.planes[i].point),
        normal = normalized(Vec3d(pattern.planes[i].normal));
    const std::vector<uint32_t> across = pieces_across(*data, point, normal, 0x1p-20 * size);
    if (across.empty()) continue;
    if (data->pieces.size() + across.size() > kMostPieces) return too_many_pieces();
    const auto halve = [&](const Mesh& own, uint32_t piece, const Job& on, FractureReport& notes) {
      const Vec3d foot = normal * dot(point - Vec3d(data->pieces[piece].center), normal);
      const Vec3d reach = normal * length(Vec3d(bounds_of(own).size()));
      return cut_or_repair(own, on, [&](const Mesh& sound, const Solid& its_solid) {
        return cut_pieces(sound, its_solid,
                          {.sites = {foot - reach, foot + reach},
                           .interior = {.texture_size = options.interior.texture_size}},
                          on, notes);
      });
    };
    Result<Subdivided> halved = subdivide(*data, across, halve, options.interior, quiet, report);
    if (!halved) return Error{"plane " + std::to_string(i + 1) + ": " + halved.error().message};
    *data = std::move(halved->data);
  }
  if (data->pieces.size() == uncut)
    report.warnings.push_back("no plane cuts the mesh, which spans " + to_text(Vec3d(bounds.low)) +
                              " to " + to_text(Vec3d(bounds.high)));
  job.report("cut", 1);
  report.cut_ms += watch.lap_ms();
  return data;
}

Result<CollectionData> cut_again(const Collection& collection, std::span<const uint32_t> chosen,
                                 Stages stages, const FractureOptions& options, const Job& job,
                                 FractureReport& report) {
  std::vector<uint32_t> ids(chosen.begin(), chosen.end());
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  const size_t count = collection.pieces().size();
  if (!ids.empty() && ids.back() >= count)
    return Error{"there is no piece " + std::to_string(ids.back()) + ": the collection has " +
                 counted(count, "piece") + ", numbered from 0"};

  Stopwatch watch;
  std::atomic<size_t> made = 0, spared = 0;
  const float size = length(collection.bounds().size());
  const auto cutter = [&](const Mesh& mesh, uint32_t piece, const Job& on, FractureReport& notes) {
    FractureOptions own = seen_from(collection.pieces()[piece].center, options);
    own.seed = Random(options.seed).bits() + piece;  // Or equal bricks would crack alike.
    const Bounds bounds = bounds_of(mesh);
    if (is_out_of_reach(own.pattern, bounds)) {
      ++spared;
      return Result<CollectionData>(CollectionData{});
    }
    // Bumps that the piece's hulls ignore, outward and inward, need no hulls in its fragments.
    const Confines confines(collection.data(), piece);
    const float stand_off =
        own.hull_tolerance * size + 2 * float(confines.excess_of(mesh.positions));
    own.hull_tolerance = std::clamp(stand_off / length(bounds.size()), own.hull_tolerance, 1.0f);
    if (made > kMostPieces) return Result<CollectionData>(too_many_pieces());
    Result<CollectionData> fragments = cut_piece(mesh, stages, own, on, notes);
    if (!fragments) return fragments;
    confines.trim(*fragments, kHullSlack * size, options.hull_tolerance * size / 4,
                  own.hull_vertices);
    made += fragments->pieces.size();
    return fragments;
  };
  Result<Subdivided> cut = subdivide(collection.data(), ids, cutter, options.interior, job, report);
  if (made > kMostPieces) return too_many_pieces();
  if (!cut) return cut.error();
  if (spared > 0)
    report.warnings.push_back("left " + std::to_string(spared) + " of the " +
                              counted(ids.size(), "chosen piece") +
                              " whole, as too far from the pattern's center");
  if (cut->parents.size() > count)
    cut->data.piece_chunks.insert(cut->data.piece_chunks.begin(), std::move(cut->parents));
  report.cut_ms = watch.lap_ms();
  return std::move(cut->data);
}

}  // namespace rubble::cutting
