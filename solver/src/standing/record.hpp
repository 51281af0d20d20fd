// What is kept for each cluster that standing loads could break.
#pragma once

#include "standing/analysis.hpp"
#include "standing/burden.hpp"
#include "standing/verdict.hpp"

namespace rubble::standing {

struct Record {
  uint32_t generation = 0;  ///< Of its body.

  Burden burden;
  std::vector<Touch> touches;  ///< Of the sample that is being taken.
  /// What fields did when they changed, kept until it is analysed, so that a brief one counts.
  std::vector<Push> fields;

  std::shared_ptr<const Verdict> verdict;  ///< The last one, if any.
  std::shared_ptr<Verdict> pending;        ///< Set while `analysis` is under way.
  std::unique_ptr<Analysis> analysis;      ///< Kept after a break, for the next to start from.

  bool altered = true;    ///< Its bonds or anchors have changed since the last analysis began.
  bool reloaded = false;  ///< Its loads may have.
  bool grounded = false;  ///< It is anchored, and lies on the level too.
  bool watched = false, queued = false;
  int restarts = 0;  ///< Since an analysis last came to its end.
  Work turn = 0;     ///< What it has had since it last went to the back of its lane.
  double due = 0;    ///< s; a change of loads alone waits until then.
};

}  // namespace rubble::standing
