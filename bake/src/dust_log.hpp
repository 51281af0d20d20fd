// The events for dust and sound that a report lists.
#pragma once

#include <array>
#include <rubble/world.hpp>
#include <vector>

namespace rubble::baking {

class DustLog {
 public:
  enum class Type : uint8_t { Break, Collision, Trail, Sleep, Removal, Cut };
  static constexpr size_t kTypes = 6;

  struct Entry {
    Type type;
    double time;  ///< Of the end of its step; s.
    DebrisEvent event;
    BreakEvent crack{};  ///< Of a break.
    Range born{};        ///< Of a cut.
  };

  /// Takes the last step's events: of each type the `most` largest, but every cut, and trails only
  /// ten times a second.
  void add(const World& world, double time, size_t most);

  const std::vector<Entry>& entries() const { return entries_; }
  /// For each type, how many there were, listed or not.
  const std::array<uint64_t, kTypes>& counts() const { return counts_; }

 private:
  std::vector<Entry> entries_;
  std::array<uint64_t, kTypes> counts_{};
  double next_trails_ = 0;  ///< s
};

}  // namespace rubble::baking
