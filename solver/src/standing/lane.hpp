// Clusters that wait for their turn.
#pragma once

#include <cstdint>
#include <vector>

namespace rubble::standing {

struct Ticket {
  uint32_t body, generation;
};

/// Unlike a std::deque, it keeps its memory.
class Lane {
 public:
  bool empty() const { return next_.empty() && later_.empty(); }
  void push_front(Ticket ticket) { next_.push_back(ticket); }
  void push_back(Ticket ticket) { later_.push_back(ticket); }
  Ticket front() {
    if (next_.empty()) {
      next_.assign(later_.rbegin(), later_.rend());
      later_.clear();
    }
    return next_.back();
  }
  /// Call front() first.
  void pop_front() { next_.pop_back(); }

  void transfer(auto& archive) { archive(next_, later_); }

 private:
  std::vector<Ticket> next_;  // The first is last.
  std::vector<Ticket> later_;
};

}  // namespace rubble::standing
