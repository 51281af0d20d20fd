// Which joints make up a linkage, and the shape of its matrix. This runs only when joints change.
#include <map>

#include "joints/linkage.hpp"

namespace rubble::joints {
namespace {

/// For each joint, the others that share a dynamic body with it.
Neighbours neighbours_of(std::span<Joint* const> joints) {
  std::map<uint32_t, std::vector<uint32_t>> on_body;
  Neighbours graph(joints.size());
  for (uint32_t index = 0; index < joints.size(); ++index) {
    for (const int side : {0, 1}) {
      if (!joints[index]->dynamic[side]) continue;
      std::vector<uint32_t>& others = on_body[joints[index]->bodies[side]];
      for (const uint32_t other : others) {
        graph[index].push_back(other);
        graph[other].push_back(index);
      }
      others.push_back(index);
    }
  }
  return graph;
}

}  // namespace

Linkage::Linkage(std::span<Joint* const> joints) {
  std::vector<Joint*> ordered;
  for (const uint32_t index : elimination_order(neighbours_of(joints)))
    ordered.push_back(joints[index]);

  std::map<uint32_t, uint32_t> link_of;
  for (const bool dynamic : {true, false}) {
    dynamic_count_ = uint32_t(links_.size());
    for (const Joint* joint : ordered)
      for (const int side : {0, 1})
        if (joint->dynamic[side] == dynamic &&
            link_of.emplace(joint->bodies[side], links_.size()).second)
          links_.push_back({.body = joint->bodies[side]});
  }
  const bool grounded = links_.size() > dynamic_count_;
  has_loops_ = joints.size() >= dynamic_count_ + grounded;

  for (Joint* joint : ordered) {
    const Range rows{uint32_t(rows_.size()), coordinates_of(*joint, {}, {}, {}, 0).count};
    rows_.resize(rows.end());
    for (uint32_t row = rows.first; row < rows.end(); ++row)
      rows_[row].member = uint32_t(members_.size());
    members_.push_back({.joint = joint,
                        .links = {link_of[joint->bodies[0]], link_of[joint->bodies[1]]},
                        .rows = rows,
                        .tension = length(joint->force)});
  }

  const Neighbours graph = neighbours_of(ordered);
  Neighbours below(rows_.size());
  for (uint32_t column = 0; column < rows_.size(); ++column) {
    const auto touch = [&](uint32_t member) {
      const Range rows = members_[member].rows;
      for (uint32_t row = std::max(rows.first, column + 1); row < rows.end(); ++row)
        below[column].push_back(row);
    };
    touch(rows_[column].member);
    for (const uint32_t other : graph[rows_[column].member]) touch(other);
  }
  matrix_.shape(std::move(below));
  impulses_.resize(rows_.size());
  excess_.resize(rows_.size());
}

std::vector<Linkage> linkages_of(std::span<Joint* const> joints) {
  std::vector<Joint*> working(joints.begin(), joints.end());
  std::erase_if(working, [](const Joint* joint) { return joint->is_idle(); });
  const Neighbours graph = neighbours_of(working);
  std::vector<Linkage> linkages;
  std::vector<bool> taken(working.size());
  for (uint32_t seed = 0; seed < working.size(); ++seed) {
    std::vector<Joint*> found;
    for (std::vector<uint32_t> open{seed}; !open.empty();) {
      const uint32_t index = open.back();
      open.pop_back();
      if (taken[index]) continue;
      taken[index] = true;
      found.push_back(working[index]);
      open.insert(open.end(), graph[index].begin(), graph[index].end());
    }
    if (!found.empty()) linkages.emplace_back(found);
  }
  return linkages;
}

}  // namespace rubble::joints
