#include "solver/query_copy.hpp"

#include <utility>

#include "clusters/asset.hpp"
#include "collision/spatial/box_index.hpp"
#include "queries/asker.hpp"
#include "simd.hpp"

namespace rubble {
namespace {

using collision::Geometry;
using collision::SweptBox;
using collision::operator+;

/// Of a box's size and of its distance from the origin: more than rounding and a hit's tolerance.
constexpr float kMargin = 1e-5f;

Bounds carried(const Bounds& box, const Transform& pose) {
  const float margin =
      kMargin * (length(box.size()) + length(box.center()) + length(pose.position));
  return (collision::rotated(box, to_matrix(pose.rotation)) + pose.position).grown(margin);
}

bool is_plane(const Form& form) {
  return form.model && form.model->parts[0].kind == Geometry::Kind::Plane;
}

}  // namespace

uint32_t Form::piece_count() const {
  return asset ? uint32_t(asset->collection.pieces().size()) : model != nullptr;
}

const Collection& Form::collection() const { return asset->collection; }

class QueryCopy::State final : public queries::Asker {
 public:
  explicit State(Simd simd)
      : Asker(simd), kernels_(collision::hull_kernels(simd)), index_(SpatialIndex::Tree, simd) {}

  void set_form(BodyOrPiece what, const Form& form) {
    Whole& whole = whole_of(what);
    if (is_plane(whole.form)) std::erase(planes_, whole.leaves[0]);
    whole.form = form;
    for (; whole.leaves.size() > form.piece_count(); whole.leaves.pop_back()) {
      leaves_[whole.leaves.back()].layers = 0;
      mark(free_.emplace_back(whole.leaves.back()));
    }
    while (whole.leaves.size() < form.piece_count()) whole.leaves.push_back(take_leaf());
    for (uint32_t piece = 0; piece < whole.leaves.size(); ++piece) {
      Leaf& leaf = leaves_[whole.leaves[piece]];
      leaf.what = what.body ? what : BodyOrPiece(what.destructible, piece);
      leaf.bounds = own_bounds(form, piece);
      mark(whole.leaves[piece]);
    }
    if (is_plane(form)) planes_.push_back(whole.leaves[0]);
  }

  void place(BodyOrPiece what, const Transform& pose, uint32_t layers) {
    const uint32_t id = whole_of(what).leaves[what.piece];
    Leaf& leaf = leaves_[id];
    if (leaf.layers != layers || (layers != 0 && leaf.pose != pose)) mark(id);
    leaf.pose = pose;
    leaf.layers = layers;
  }

 private:
  /// A body or a piece.
  struct Leaf {
    BodyOrPiece what;
    Transform pose;
    Bounds bounds;  ///< In its own frame; empty for a plane, which is not in the index.
    uint32_t layers = 0;
    bool marked = false;
  };
  struct Whole {
    Form form;
    std::vector<uint32_t> leaves;
  };

  Whole& whole_of(BodyOrPiece what) {
    std::vector<Whole>& all = what.body ? bodies_ : destructibles_;
    const uint32_t index = what.body ? what.body.index : what.destructible.index;
    if (index >= all.size()) all.resize(index + 1);
    return all[index];
  }

  uint32_t take_leaf() {
    if (free_.empty()) {
      leaves_.emplace_back();
      return uint32_t(leaves_.size() - 1);
    }
    const uint32_t id = free_.back();
    free_.pop_back();
    return id;
  }

  void mark(uint32_t id) {
    if (!std::exchange(leaves_[id].marked, true)) marked_.push_back(id);
  }

  Bounds own_bounds(const Form& form, uint32_t piece) const {
    if (form.asset) return form.asset->bounds[piece] + -form.collection().pieces()[piece].center;
    Bounds bounds;
    if (is_plane(form)) return bounds;
    for (const Geometry& part : form.model->parts)
      bounds.add(collision::bounds_of(part, Mat3::identity(), kernels_) + part.center);
    return bounds;
  }

  void catch_up() {
    if (marked_.empty() && !index_.is_rebuilding()) return;
    for (const uint32_t id : marked_) {
      Leaf& leaf = leaves_[id];
      leaf.marked = false;
      index_.set(
          id, leaf.layers == 0 || leaf.bounds.empty() ? Bounds{} : carried(leaf.bounds, leaf.pose));
    }
    marked_.clear();
    index_.tidy();
  }

  void gather(const SweptBox& box, const QueryFilter& filter) override {
    catch_up();
    found_ = planes_;
    if (box.travel == Vec3{})
      index_.query(box.start, found_);
    else
      index_.query(box, found_);
    for (const uint32_t id : found_) {
      const Leaf& leaf = leaves_[id];
      const Form& form = whole_of(leaf.what).form;
      if (leaf.what != filter.ignore && admits(filter, leaf.layers, form.sensor))
        offer_parts(leaf, form, box);
    }
  }

  void offer_parts(const Leaf& leaf, const Form& form, const SweptBox& box) {
    const std::vector<Geometry>& all = form.asset ? form.asset->hulls : form.model->parts;
    parts_.clear();
    if (form.asset) {
      const Range hulls = form.collection().pieces()[leaf.what.piece].hulls;
      for (uint32_t hull = hulls.first; hull < hulls.end(); ++hull) parts_.push_back(hull);
    } else if (const auto& hierarchy = form.model->hierarchy) {
      const Transform into = inverse(leaf.pose);
      hierarchy->query(SweptBox{carried(box.start, into), into.rotation * box.travel}, parts_);
    } else {
      parts_.push_back(0);
    }
    for (const uint32_t part : parts_)
      offer(leaf.what, part, {all[part], {leaf.pose * all[part].center, leaf.pose.rotation}});
  }

  const collision::HullKernels& kernels_;
  collision::spatial::BoxIndex index_;
  std::vector<Whole> bodies_, destructibles_;  // By their handles' indices.
  std::vector<Leaf> leaves_;
  std::vector<uint32_t> free_, marked_, planes_, found_;  // Leaves.
  std::vector<uint32_t> parts_;
};

QueryCopy::QueryCopy(Simd simd) : state_(std::make_unique<State>(resolve(simd))) {}
QueryCopy::~QueryCopy() = default;

void QueryCopy::set_form(BodyOrPiece whole, const Form& form) { state_->set_form(whole, form); }

void QueryCopy::place(BodyOrPiece what, const Transform& pose, uint32_t query_layers) {
  state_->place(what, pose, query_layers);
}

Result<std::vector<Hit>> QueryCopy::cast_ray(const Ray& ray, const QueryFilter& filter) {
  return state_->cast_ray(ray, filter);
}

Result<std::vector<Hit>> QueryCopy::sweep(const Shape& shape, Quat rotation, const Ray& ray,
                                          const QueryFilter& filter) {
  return state_->sweep(shape, rotation, ray, filter);
}

Result<std::vector<BodyOrPiece>> QueryCopy::overlap(const Shape& shape, const Transform& pose,
                                                    const QueryFilter& filter) {
  return state_->overlap(shape, pose, filter);
}

}  // namespace rubble
