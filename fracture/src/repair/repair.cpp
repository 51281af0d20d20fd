#include "repair/repair.hpp"

#include "repair/close.hpp"
#include "repair/copies.hpp"
#include "repair/orient.hpp"
#include "repair/stitch.hpp"
#include "repair/tidy.hpp"
#include "repair/unite.hpp"
#include "solid/components.hpp"
#include "solid/solid.hpp"

namespace rubble::cutting {
namespace {

/// Faces this close, as shares of the diagonal, are joined. The later ones are for when a union
/// fails, or leaves a crack too narrow to cut cleanly.
constexpr double kGrowths[] = {1e-6, 1e-6, 4e-6, 1.6e-5, 6.4e-5};
/// The share of the area that may lie back to back, as it does at a knife's edge.
constexpr double kHarmlessFolds = 4e-5;

std::string metres(double value) {
  char text[32];
  std::snprintf(text, sizeof text, "%.3g", value);
  return text;
}

class Repairer {
 public:
  Repairer(const Mesh& mesh, const Job& job) : source_(mesh), work_(mesh), job_(job) {}

  Result<Repaired> run(std::optional<float> thickness, bool strict) && {
    if (work_.vertex.empty()) return Error{"the mesh is empty: it has no triangle with an area"};
    if (const auto size = check_size(work_.extent()); !size) return size.error();
    if (thickness && !(*thickness > 0 && *thickness <= work_.diagonal()))
      return Error{"the thickness must be more than 0 and at most the mesh's diagonal, " +
                   metres(work_.diagonal()) + " m, not " + metres(*thickness)};
    const EdgeFaults faults = link_edges(work_);
    const Result<void> closed = check_closed(faults);
    if (strict && !closed) return closed.error();
    const bool plain = closed && faults.non_manifold.count == 0 && has_only_solids();
    if (plain) {
      sort_by_place(work_);
    } else {
      if (faults.non_manifold.count > 0) match_diagonals(work_);
      if (!closed || has_flat_component() || (faults.non_manifold.count > 0 && has_copies()))
        close(thickness.value_or(0));
      if (work_.vertex.empty()) return Error{"the mesh has no area: its triangles are all lines"};
      note("flipped", turn_outward(work_), "inside-out component");
    }
    if (const auto united = make_union(); !united) return united.error();

    if (steps_.empty())
      return result(plain ? make_solid(Surface(std::move(work_))) : make_solid(source_), {});
    if (!strict) {
      Mesh mesh = work_.to_mesh();
      Result<Solid> solid = make_solid(mesh);
      return result(std::move(solid), std::move(mesh));
    }
    std::string list;
    for (const std::string& step : steps_) list += (list.empty() ? "" : ", ") + step;
    return Error{"the mesh needs repair, which would have " + list};
  }

 private:
  Result<Repaired> result(Result<Solid> solid, std::optional<Mesh> mesh) {
    if (!solid) return solid.error();
    return Repaired{std::move(mesh), *std::move(solid), std::move(steps_), thickened_};
  }

  void note(const std::string& verb, size_t count, const std::string& noun,
            const std::string& rest = "") {
    if (count > 0) steps_.push_back(verb + " " + counted(count, noun) + rest);
  }

  bool has_copies() const { return find_copies(work_).size() > 0; }

  bool has_only_solids() const {
    return std::ranges::all_of(Components(work_).all, [](const Component& component) {
      return component.volume > 0 && !component.flat();
    });
  }

  bool has_flat_component() const {
    const Components components(work_);
    return std::any_of(components.all.begin(), components.all.end(),
                       [](const Component& component) { return component.flat(); });
  }

  void close(double thickness) {
    uint32_t copies = remove_copies(work_);
    note("stitched", stitch_cracks(work_), "open edge", " along cracks");
    copies += remove_copies(work_);
    copies += cancel_opposites(work_);
    note("removed", copies, "doubled triangle");
    job_.report("repair", 0.1f);
    note("removed", remove_inner_walls(work_), "hidden triangle", " of inner walls");
    note("flipped", orient_patches(work_), "triangle", " wound the wrong way");
    job_.report("repair", 0.2f);
    const Closing closing = close_surface(work_, thickness);
    note("left out", closing.lines, "component", " with no area");
    note("filled", closing.holes, "hole");
    const std::string least = metres(closing.thinnest), most = metres(closing.thickest);
    thickened_ = closing.sheets > 0;
    note("gave", closing.sheets, "sheet",
         " a thickness of " + (least == most ? most : least + " to " + most) + " m");
    cancel_opposites(work_);
  }

  Result<void> make_union() {
    std::optional<Workpiece> best;
    Overlap best_overlap;
    double least_folds = Extent::kFar;
    for (size_t attempt = 0; attempt < std::size(kGrowths); ++attempt) {
      job_.report("repair", 0.4f + 0.1f * float(attempt));
      const double growth = std::max(kGrowths[attempt] * work_.diagonal(), 0.5 * work_.rounding());
      Workpiece united = work_;
      const std::optional<Overlap> overlap = unite(united, growth, attempt, job_);
      if (!overlap) continue;
      if (steps_.empty() && !overlap->is_real && folded_share(work_) < kHarmlessFolds) return {};
      tidy(united, 8 * growth, overlap->first_new_vertex);
      const double folds = folded_share(united);
      if (folds < least_folds && !united.vertex.empty())
        std::tie(best, best_overlap, least_folds) = std::tuple(std::move(united), *overlap, folds);
      if (least_folds < kHarmlessFolds) break;
    }
    if (!best) return Error{"the mesh encloses no volume that could be made a solid"};
    if (!best_overlap.is_real) {
      if (steps_.empty()) steps_.emplace_back("removed faces that lay back to back");
    } else if (best_overlap.crossings > 0) {
      note("united overlapping parts, where", best_overlap.crossings, "pair",
           " of triangles crossed or touched");
    } else {
      steps_.emplace_back("removed parts that lay inside others");
    }
    work_ = *std::move(best);
    return {};
  }

  const Mesh& source_;
  Workpiece work_;
  const Job& job_;
  std::vector<std::string> steps_;
  bool thickened_ = false;
};

}  // namespace

Result<Repaired> repair(const Mesh& mesh, const FractureOptions& options, const Job& job) {
  job.report("repair", 0);
  Result<Repaired> repaired = Repairer(mesh, job).run(options.thickness, options.strict);
  job.report("repair", 1);
  return repaired;
}

}  // namespace rubble::cutting
