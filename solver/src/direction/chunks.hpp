// Finds the bonds that a hit breaks under damage thresholds.
#pragma once

#include <span>
#include <vector>

#include "clusters/destructibles.hpp"

namespace rubble::direction {

class ChunkFinder {
 public:
  struct Freeing {
    std::vector<uint32_t> bonds;  ///< Some may repeat.
    float cost = 0;               ///< The least impulse that would break them all; N·s.
  };

  /// Goes down from the top level, around the chunks of the struck pieces, until one level holds.
  void find(const clusters::Destructible& owner, std::span<const uint32_t> struck, float impulse,
            Freeing& freeing);

 private:
  /// Fills `rim_` with the sound, breakable bonds that hold those chunks to their siblings.
  void find_rim(const clusters::Destructible& owner, std::span<const uint32_t> struck,
                uint32_t level);

  std::vector<uint8_t> seen_;  // For each piece; zero between calls.
  std::vector<uint32_t> queue_, rim_;
};

}  // namespace rubble::direction
