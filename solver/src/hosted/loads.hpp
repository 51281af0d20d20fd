// Standing loads that the host reports, and the analyses that they call for.
#pragma once

#include <deque>
#include <map>

#include "standing/analysis.hpp"
#include "standing/verdict.hpp"

namespace rubble::hosted {

class Loads {
 public:
  Loads(const dynamics::Bodies& bodies, clusters::Destructibles& destructibles, Vec3 gravity)
      : bodies_(bodies), destructibles_(destructibles), gravity_(gravity) {}

  /// Call it when a body's pieces, bonds, damage or anchors have changed, or it has gone.
  void note_change(uint32_t body);
  /// The pushes are in the cluster's frame.
  void set(uint32_t body, std::vector<standing::Push> pushes);
  /// Works for a step of `dt` seconds, and breaks what is overloaded.
  void run(float dt);
  /// Fills in the stresses of a whole bond in this body.
  void describe(uint32_t body, uint32_t bond, BondState& state) const;

 private:
  struct Record {
    std::vector<standing::Push> pushes;
    size_t piece_count = 0;
    std::optional<standing::Verdict> verdict;
    std::optional<standing::Verdict> pending;  ///< Set while `analysis` is under way.
    /// Kept after a break, for the next to start from.
    std::unique_ptr<standing::Analysis> analysis;
    bool altered = false, reloaded = false;  ///< Since the last analysis began.
    bool queued = false;
    int restarts = 0;
    double due = 0;  ///< s; a change of loads alone waits until then.
  };

  const clusters::Destructible& owner_of(uint32_t body) const {
    return destructibles_.all()[destructibles_.cluster_of(body)->destructible];
  }
  // Each returns the work that it took.
  standing::Work serve(uint32_t body, Record& record);
  standing::Work begin(uint32_t body, Record& record);
  standing::Work conclude(uint32_t body, Record& record);

  const dynamics::Bodies& bodies_;
  clusters::Destructibles& destructibles_;
  Vec3 gravity_;
  std::map<uint32_t, Record> records_;  // By body, for clusters of several pieces.
  std::deque<uint32_t> queue_;
  standing::SafetyCheck safety_;
  standing::Work credit_ = 0;
  double time_ = 0;  // s
};

}  // namespace rubble::hosted
