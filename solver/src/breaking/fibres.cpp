#include "breaking/fibres.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace rubble::breaking {
namespace {

/// The centres in a strand are at most this many pieces' widths apart. A thinner one would have
/// gaps.
constexpr double kStrandWidth = 1.8;
constexpr float kMostCrowding = 3;

/// Of the piece's volume about its centre, divided by the volume; m².
Mat3d second_moment(const Piece& piece) {
  const Mat3d gyration(piece.gyration);
  return Mat3d::identity() * (trace(gyration) / 2) - gyration;
}

/// The principal axis of their volume.
Vec3 longest_way(std::span<const Piece> pieces, std::span<const uint32_t> ids) {
  double volume = 0;
  Vec3d center;
  for (const uint32_t id : ids) {
    volume += pieces[id].volume;
    center += Vec3d(pieces[id].center) * pieces[id].volume;
  }
  Mat3d moment;
  for (const uint32_t id : ids) {
    const Vec3d arm = Vec3d(pieces[id].center) - center / volume;
    moment += (second_moment(pieces[id]) + Mat3d::outer(arm, arm)) * pieces[id].volume;
  }
  // In a high power, only the greatest eigenvalue is left.
  for (int i = 0; i < 10; ++i) {
    moment = moment * (1 / trace(moment));
    moment = moment * moment;
  }
  Vec3d axis = moment.x;
  for (const Vec3d& column : {moment.y, moment.z})
    if (length_squared(column) > 1.01 * length_squared(axis)) axis = column;
  return Vec3(normalized(axis));
}

/// Two unit vectors, as near to the collection's axes as may be.
std::array<Vec3d, 2> ways_across(Vec3d direction) {
  int nearest = 0;
  for (const int axis : {1, 2})
    if (std::abs(direction[axis]) > std::abs(direction[nearest])) nearest = axis;
  Vec3d other;
  other[(nearest + 1) % 3] = 1;
  const Vec3d first = normalized(cross(direction, other));
  return {first, cross(direction, first)};
}

/// For each piece, the lowest of those that it is bonded to through pieces of the same stuff.
std::vector<uint32_t> find_timbers(const Collection& collection, const Makeup& makeup,
                                   uint32_t authored) {
  std::vector<uint32_t> roots(authored);
  std::iota(roots.begin(), roots.end(), 0);
  const auto root_of = [&](uint32_t piece) {
    while (roots[piece] != piece) piece = roots[piece] = roots[roots[piece]];
    return piece;
  };
  for (const Bond& bond : collection.bonds()) {
    const auto [a, b] = bond.pieces;
    if (b >= authored || makeup.piece_stuffs[a] != makeup.piece_stuffs[b]) continue;
    const uint32_t first = root_of(a), second = root_of(b);
    roots[std::max(first, second)] = std::min(first, second);
  }
  for (uint32_t piece = 0; piece < authored; ++piece) roots[piece] = root_of(piece);
  return roots;
}

}  // namespace

Fibres::Fibres(const Collection& collection, const Makeup& makeup, uint32_t authored) {
  const auto grain_of = [&](uint32_t piece) -> const Grain& {
    return makeup.stuffs[makeup.piece_stuffs[piece]].grain;
  };
  std::vector<uint32_t> grained;
  for (uint32_t piece = 0; piece < authored; ++piece)
    if (grain_of(piece).tension > 0) grained.push_back(piece);
  if (grained.empty()) return;

  pieces_.resize(authored);
  const std::vector<uint32_t> timbers = find_timbers(collection, makeup, authored);
  std::stable_sort(grained.begin(), grained.end(),
                   [&](uint32_t a, uint32_t b) { return timbers[a] < timbers[b]; });
  for (auto first = grained.begin(); first != grained.end();) {
    const auto last = std::find_if(
        first, grained.end(), [&](uint32_t piece) { return timbers[piece] != timbers[*first]; });
    const std::span<uint32_t> timber(&*first, size_t(last - first));
    const Vec3 given = grain_of(*first).direction;
    lay_strands(collection.pieces(), timber,
                given == Vec3{} ? longest_way(collection.pieces(), timber)
                                : Vec3(normalized(Vec3d(given))));
    first = last;
  }
  crowd(collection.bonds());
}

/// Halves the bundle across the grain until it is thin, so strands follow the size of the pieces.
void Fibres::lay_strands(std::span<const Piece> pieces, std::span<uint32_t> timber,
                         Vec3 direction) {
  const std::array<Vec3d, 2> ways = ways_across(Vec3d(direction));
  for (std::vector<std::span<uint32_t>> bundles{timber}; !bundles.empty();) {
    const std::span<uint32_t> bundle = bundles.back();
    bundles.pop_back();

    double widest = kStrandWidth, middle = 0;
    const Vec3d* across = nullptr;
    for (const Vec3d& way : ways) {
      double low = Bounds::kFar, high = -low, widths = 0;
      for (const uint32_t id : bundle) {
        low = std::min(low, dot(way, Vec3d(pieces[id].center)));
        high = std::max(high, dot(way, Vec3d(pieces[id].center)));
        widths += std::sqrt(std::max(12 * dot(way, second_moment(pieces[id]) * way), 0.0));
      }
      const double width = (high - low) * double(bundle.size()) / widths;
      if (!(width > widest)) continue;
      widest = width;
      middle = (low + high) / 2;
      across = &way;
    }

    size_t below = 0;
    if (across) {
      below = size_t(std::stable_partition(bundle.begin(), bundle.end(),
                                           [&](uint32_t id) {
                                             return dot(*across, Vec3d(pieces[id].center)) < middle;
                                           }) -
                     bundle.begin());
    }
    if (below > 0 && below < bundle.size()) {
      bundles.push_back(bundle.first(below));
      bundles.push_back(bundle.subspan(below));
      continue;
    }
    for (const uint32_t id : bundle) pieces_[id] = {direction, strand_count_};
    ++strand_count_;
  }
}

void Fibres::crowd(std::span<const Bond> bonds) {
  // The areas of each piece's faces, as seen along the grain.
  std::vector<float> all(pieces_.size()), in_strand(pieces_.size());
  for (const Bond& bond : bonds) {
    if (bond.pieces[1] >= pieces_.size()) continue;
    const Place &a = pieces_[bond.pieces[0]], &b = pieces_[bond.pieces[1]];
    if (a.direction != b.direction) continue;
    const float area = bond.area * std::abs(dot(bond.normal, a.direction));
    for (const uint32_t piece : bond.pieces) {
      all[piece] += area;
      in_strand[piece] += a.strand == b.strand ? area : 0;
    }
  }
  for (size_t piece = 0; piece < pieces_.size(); ++piece)
    if (in_strand[piece] > 0)
      pieces_[piece].crowding = std::min(all[piece] / in_strand[piece], kMostCrowding);
}

float Fibres::crowding(uint32_t a, uint32_t b) const {
  if (pieces_[a].strand != pieces_[b].strand) return 0;
  return (pieces_[a].crowding + pieces_[b].crowding) / 2;
}

}  // namespace rubble::breaking
