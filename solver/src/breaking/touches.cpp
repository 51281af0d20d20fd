#include "breaking/touches.hpp"

#include <algorithm>

#include "collision/collide.hpp"

namespace rubble::breaking {
namespace {

using collision::Frame;
using collision::Geometry;
using collision::operator+;

/// A face lies flat if it rises by less than this share of its piece's radius.
constexpr float kFlat = 0.1f;

/// A tree is searched only in a cluster of more pieces than this, and within this share of it.
constexpr size_t kFewPieces = 512;
constexpr float kSmallShare = 0.3f;

/// Two lists of pieces are matched through a tree if both are longer than this.
constexpr size_t kFewToMatch = 256;
constexpr int kPartingBits = 13;

// Costs, in spring steps.
constexpr uint64_t kPieceWork = 2, kBoxWork = 20, kCollideWork = 200;

float radius_of(const Body& body) {
  if (body.is(Geometry::Kind::Plane)) return Bounds::kFar;
  return length(max(body.bounds.high - body.center, body.center - body.bounds.low));
}

float squared(float value) { return value * value; }

float squared_distance(Vec3 point, const Bounds& box) {
  return length_squared(max(max(box.low - point, point - box.high), Vec3{}));
}

Twist displacement_of(const Posed& posed, uint32_t piece) {
  return posed.lattice ? posed.lattice->displacement_of(piece) : Twist{};
}

Range hulls_of(const Body& body, uint32_t piece) {
  return body.is_cluster() ? body.cluster.network->nodes[piece].hulls
                           : Range{0, uint32_t(body.hulls.size())};
}

/// One point to stand for a manifold: the mean of those within `band` of the deepest, by depth.
Vec3 middle_of(const collision::Manifold& manifold, float band) {
  float least = Bounds::kFar, weights = 0;
  for (const auto& point : manifold.touching()) least = std::min(least, point.separation);
  Vec3 sum;
  for (const auto& point : manifold.touching()) {
    const float weight = std::max(0.0f, 1 - (point.separation - least) / band);
    sum += (point.position - manifold.normal * (point.separation / 2)) * weight;
    weights += weight;
  }
  return sum / weights;
}

/// The area between the points that are within `band` of the deepest.
float flat_area(const collision::Manifold& manifold, float band) {
  std::array<Vec3, collision::kMaxContactPoints> corners;
  size_t count = 0;
  for (const auto& point : manifold.touching())
    if (point.separation < manifold.gap + band) corners[count++] = point.position;
  if (count < 3) return 0;
  // The corners are in no order. Of the ways to pair them, the diagonals span the most.
  const Vec3 a = corners[0], b = corners[1], c = corners[2], d = corners[count - 1];
  return std::max({length(cross(a - b, c - d)), length(cross(a - c, b - d)),
                   length(cross(a - d, b - c))}) /
         2;
}

}  // namespace

float passing_speed(const Body& a, const Body& b) {
  const bool a_is_smaller = radius_of(a) < radius_of(b);
  const Body &small = a_is_smaller ? a : b, &big = a_is_smaller ? b : a;
  // A sphere's spin moves no surface.
  const auto is_sphere = [](const Body& body) { return body.is(Geometry::Kind::Sphere); };
  const Twist frame{big.velocity.linear, is_sphere(big) ? Vec3{} : big.velocity.angular};
  const float spin = is_sphere(small) ? 0 : length(small.velocity.angular - frame.angular);
  return length(small.velocity.linear - frame.at(small.center_at(0) - big.center_at(0))) +
         spin * radius_of(small);
}

TouchFinder::Placed TouchFinder::place(const Posed& posed, const Transform& pose, uint32_t piece) {
  const Body& body = posed.body;
  const Node* node = body.is_cluster() ? &body.cluster.network->nodes[piece] : nullptr;
  const Twist moved = displacement_of(posed, piece);
  const Vec3 center = pose * ((node ? node->center : body.center) + moved.linear);
  const Quat rotation = pose.rotation * small_rotation(moved.angular);
  if (node) return {piece, {center, rotation}, center, node->radius};
  return {piece, {center - rotation * body.center, rotation}, center, radius_of(body)};
}

/// Places the cluster's pieces that come within `margin` of `bounds`, which are in `frame`.
void TouchFinder::place_near(const Posed& posed, const Transform& frame, const Bounds& bounds,
                             float margin, std::vector<Placed>& placed) {
  const Cluster& cluster = posed.body.cluster;
  const Transform pose = posed.body.pose_at(posed.time);
  const Frame into_frame = Frame::of(inverse(frame) * pose);
  for (const uint32_t piece : cluster.pieces) {
    const Node& node = cluster.network->nodes[piece];
    const Vec3 center = into_frame * (node.center + displacement_of(posed, piece).linear);
    const float gap = std::sqrt(squared_distance(center, bounds)) - node.radius;
    clearance_ = std::min(clearance_, gap);
    if (gap < margin) placed.push_back(place(posed, pose, piece));
  }
  work_ += cluster.pieces.size() * kPieceWork;
}

collision::Manifold TouchFinder::collide(const collision::Placed& a, const collision::Placed& b,
                                         const collision::Reach& reach,
                                         std::array<uint32_t, 2> hulls) {
  if (a.geometry.kind != Geometry::Kind::Hull || b.geometry.kind != Geometry::Kind::Hull)
    return prober_.nearest(a, b, reach);
  partings_.resize(size_t(1) << kPartingBits);
  Vec3& parting =
      partings_[(hulls[0] * 0x9e3779b1u + hulls[1]) * 0x85ebca6bu >> (32 - kPartingBits)];
  const Quat into = inverse(a.pose.rotation);
  const Frame frame =
      Frame::of({into * (b.pose.position - a.pose.position), into * b.pose.rotation});
  const collision::Manifold manifold =
      collision::collide(a.geometry, b.geometry, frame, reach, parting, *kernels_);
  if (manifold.count == 0) parting = manifold.normal;
  return manifold;
}

void TouchFinder::meet(const Body& target, const Placed& a, const Body& striker, const Placed& b,
                       float margin) {
  const Range hulls_a = hulls_of(target, a.piece), hulls_b = hulls_of(striker, b.piece);
  const float tolerance = 1e-3f * std::min(a.radius, b.radius);
  for (uint32_t hull_a = hulls_a.first; hull_a < hulls_a.end(); ++hull_a)
    for (uint32_t hull_b = hulls_b.first; hull_b < hulls_b.end(); ++hull_b) {
      const Geometry &first = target.hulls[hull_a], &second = striker.hulls[hull_b];
      const Transform pose_a{a.pose * first.center, a.pose.rotation};
      const Transform pose_b{b.pose * second.center, b.pose.rotation};
      if (length(pose_b.position - pose_a.position) - first.radius - margin > second.radius)
        continue;
      // A surface must come first, and only the striker can be one.
      const bool swapped = second.surface != nullptr;
      const collision::Placed near{swapped ? second : first, swapped ? pose_b : pose_a},
          far{swapped ? first : second, swapped ? pose_a : pose_b};
      const collision::Manifold manifold =
          collide(near, far, {.margin = margin, .tolerance = tolerance}, {hull_a, hull_b});
      work_ += kCollideWork;
      if (manifold.count == 0) continue;
      const Vec3 point = near.pose * middle_of(manifold, std::max(-manifold.gap, 10 * tolerance));
      touches_.push_back(
          {.pieces = {a.piece, b.piece},
           .hulls = {hull_a, hull_b},
           .arms = {point - a.center, point - b.center},
           .point = point,
           .normal = near.pose.rotation * (swapped ? -manifold.normal : manifold.normal),
           .depth = -manifold.gap - striker.slack,
           .area = flat_area(manifold, kFlat * std::min(a.radius, b.radius))});
    }
}

std::span<const uint32_t> Vicinity::candidates(const Body& body, const Body& other, float reach) {
  const Cluster& cluster = body.cluster;
  if (cluster.pieces.size() <= kFewPieces || !cluster.network->ball_tree || cluster.seats.empty() ||
      kSmallShare * radius_of(body) < radius_of(other) + reach)
    return cluster.pieces;
  const Frame frame = Frame::of(inverse(body.pose) * other.pose);
  const float rounding = 1e-5f * (length(body.pose.position) + radius_of(body));
  found_.clear();
  cluster.network->ball_tree->query(
      collision::rotated(other.bounds, frame.rotation).grown(reach + rounding) + frame.position,
      found_);
  std::erase_if(found_, [&](uint32_t piece) {
    return cluster.seats[piece].body != cluster.seats[cluster.pieces[0]].body;
  });
  std::ranges::sort(found_, {}, [&](uint32_t piece) { return cluster.seats[piece].slot; });
  return found_;
}

void Vicinity::narrow(const Body& target, const Body& striker, float reach) {
  bodies_ = {target, striker};
  for (size_t i = 0; i < 2; ++i) {
    Cluster& cluster = bodies_[i].cluster;
    if (cluster.pieces.size() < 2) continue;
    const Body& other = bodies_[1 - i];
    // A ball about the other is quicker to test than its box, and rules out most.
    const Vec3 middle = inverse(bodies_[i].pose) * other.center_at(0);
    const float far = radius_of(other) + reach;
    const Frame into_other = Frame::of(inverse(other.pose) * bodies_[i].pose);
    pieces_[i].clear();
    for (const uint32_t piece : candidates(bodies_[i], other, reach)) {
      const auto& [center, radius] = cluster.network->balls[piece];
      if (length_squared(center - middle) < squared(far + radius) &&
          squared_distance(into_other * center, other.bounds) < squared(reach + radius))
        pieces_[i].push_back(piece);
    }
    cluster.pieces = pieces_[i];
  }
}

Bounds TouchFinder::box_of(const Body& body, const Placed& placed, const Transform& into) const {
  const Frame frame = Frame::of(into * placed.pose);
  const Range hulls = hulls_of(body, placed.piece);
  Bounds box;
  for (const Geometry& hull : body.hulls.subspan(hulls.first, hulls.count))
    box.add(bounds_of(hull, frame.rotation, *kernels_) + frame * hull.center);
  return box;
}

void TouchFinder::match(const Posed& target, const Body& striker, float margin) {
  const Transform into = inverse(target.body.pose_at(target.time));
  boxes_.clear();
  for (const Placed& b : strikers_) boxes_.push_back(box_of(striker, b, into));
  std::optional<collision::AabbTree> tree;
  if (std::min(targets_.size(), strikers_.size()) > kFewToMatch) tree.emplace(simd_, boxes_);
  for (const Placed& a : targets_) {
    const Bounds box = box_of(target.body, a, into).grown(margin);
    found_.clear();
    if (tree) tree->query(box, found_);
    for (uint32_t row = 0; !tree && row < boxes_.size(); ++row)
      if (box.overlaps(boxes_[row])) found_.push_back(row);
    std::ranges::sort(found_);
    for (const uint32_t row : found_) meet(target.body, a, striker, strikers_[row], margin);
  }
  work_ += (targets_.size() + strikers_.size()) * kBoxWork;
}

std::span<const Touch> TouchFinder::find(const Posed& target, const Posed& striker, float margin) {
  targets_.clear();
  strikers_.clear();
  touches_.clear();
  clearance_ = Bounds::kFar;
  work_ = 0;

  if (striker.body.is_cluster()) {
    // Pieces that a wave has stopped fall behind their body's bounds.
    const float lag = target.lattice ? passing_speed(target.body, striker.body) * target.time : 0;
    const Transform frame = target.body.pose_at(target.time);
    place_near(striker, frame, target.body.bounds.grown(lag), margin, strikers_);
    Bounds near;
    for (const Placed& b : strikers_) {
      const Vec3 center = inverse(frame) * b.center;
      near.add(Bounds{center, center}.grown(b.radius));
    }
    if (!near.empty()) place_near(target, frame, near, margin, targets_);
    match(target, striker.body, margin);
  } else {
    const Placed whole = place(striker, striker.body.pose_at(striker.time), 0);
    place_near(target, whole.pose, striker.body.bounds, margin, targets_);
    for (const Placed& a : targets_) meet(target.body, a, striker.body, whole, margin);
    work_ += targets_.size();
  }
  return touches_;
}

}  // namespace rubble::breaking
