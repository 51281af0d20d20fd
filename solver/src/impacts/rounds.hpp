// A body takes one blow in a round, after which its contacts are found again.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace rubble::impacts {

/// Numbers the rounds over all steps, and knows in which one a blow last changed each body.
class Rounds {
 public:
  void start_step() { first_ = now_ + 1; }
  void next() { ++now_; }
  uint64_t now() const { return now_; }

  void mark(uint32_t body) {
    changed_.resize(std::max<size_t>(changed_.size(), body + 1));
    changed_[body] = now_;
  }
  bool changed_now(uint32_t body) const { return last_change(body) == now_; }
  bool changed_in_step(uint32_t body) const { return last_change(body) >= first_; }
  /// Whether what was found out about the body in that round may no longer hold.
  bool changed_since(uint64_t round, uint32_t body) const {
    return round < first_ || round <= last_change(body);
  }

  void transfer(auto& archive) { archive(now_, first_, changed_); }

 private:
  uint64_t last_change(uint32_t body) const { return body < changed_.size() ? changed_[body] : 0; }

  uint64_t now_ = 0, first_ = 0;
  std::vector<uint64_t> changed_;  // For each body; may be shorter.
};

}  // namespace rubble::impacts
