#pragma once

#include <rubble/mesh.hpp>
#include <span>
#include <vector>

#include "collection/flat/plane.hpp"

namespace rubble::cutting {

/// Fills a ring by cutting off one corner after another, the best first. Whatever the ring's
/// shape, the triangles have exactly it for their border. They overlap only if it crosses itself.
class EarClipper {
 public:
  /// A triangle lower than `tolerance` is made only as a last resort.
  explicit EarClipper(double tolerance) : tolerance_(tolerance) {}

  void fill(std::span<RingNode> nodes, uint32_t start, std::vector<Triangle>& triangles);

 private:
  enum class Grade : uint8_t { Good, Grazing, Flat, Unsound };
  struct Ear {
    uint64_t rank;  ///< Its grade, then its size; the least goes first.
    uint32_t node;
    friend bool operator<(const Ear& a, const Ear& b) {
      return a.rank != b.rank ? a.rank > b.rank : a.node > b.node;
    }
  };
  struct Blocker {
    PlanePoint point;
    uint32_t node;
  };

  bool is_clearly_convex(uint32_t node) const;
  Grade grade(uint32_t node) const;
  Ear rate(uint32_t node);
  void rate_all(uint32_t start);
  void clip(uint32_t node, std::vector<Triangle>& triangles);

  double tolerance_;
  std::span<RingNode> nodes_;
  std::vector<Blocker> blockers_;  // Corners that were not clearly convex at first, by x.
  std::vector<Ear> heap_;          // With stale entries.
  std::vector<uint64_t> ranks_;    // For each node, its current one.
};

}  // namespace rubble::cutting
