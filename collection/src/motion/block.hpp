// Frames are in blocks, each of which starts afresh from zeros, so a seek decodes only one. A frame
// lists only what changed, so a track at rest costs nothing, and a reader can step either way.
#pragma once

#include <cstdint>
#include <vector>

#include "collection/packing.hpp"
#include "motion/code.hpp"

namespace rubble {
namespace motion {

/// How many changes of each kind a frame has.
struct FrameSize {
  uint32_t statuses = 0, moves = 0;
};

struct BlockSize {
  uint32_t frames = 0, statuses = 0, moves = 0;
};

}  // namespace motion

template <>
inline constexpr ValueType kValueType<motion::FrameSize> = ValueType::U32;
template <>
inline constexpr ValueType kValueType<motion::BlockSize> = ValueType::U32;
template <>
inline constexpr ValueType kValueType<motion::Status> = ValueType::U32;

namespace motion {

inline constexpr const char* kOrigins = "motion.origin";
inline constexpr const char* kBlockSizes = "motion.block";

/// A skip is how many unchanged tracks come before a change.
struct Block {
  std::vector<FrameSize> frames;
  std::vector<uint32_t> status_skips, move_skips;
  std::vector<Status> statuses;  ///< To XOR with the last.
  std::vector<Numbers> moves;    ///< To add to the last. In a file, as Predictor::pack() has them.

  /// Calls `visit` with each array's name, its rows, and the member of BlockSize that counts them.
  template <class Visit>
  void for_each_array(const Visit& visit) {
    visit("motion.frame", frames, &BlockSize::frames);
    visit("motion.status.skip", status_skips, &BlockSize::statuses);
    visit("motion.status", statuses, &BlockSize::statuses);
    visit("motion.move.skip", move_skips, &BlockSize::moves);
    visit("motion.move", moves, &BlockSize::moves);
  }
};

/// Expects a track to move as it did in the frame before. Its first move in a block is from zeros,
/// and foretells nothing. Give it each of the track's moves in that block, in order.
class Predictor {
 public:
  /// The difference from what was expected, with its sign in the lowest bit.
  Numbers pack(Numbers move, uint32_t frame) {
    const Numbers expected = expect(frame);
    note(move, frame);
    for (size_t i = 0; i < move.size(); ++i) {
      const uint32_t miss = move[i] - expected[i];
      move[i] = (miss << 1) ^ (0 - (miss >> 31));
    }
    return move;
  }

  Numbers unpack(const Numbers& packed, uint32_t frame) {
    Numbers move = expect(frame);
    for (size_t i = 0; i < move.size(); ++i) move[i] += (packed[i] >> 1) ^ (0 - (packed[i] & 1));
    note(move, frame);
    return move;
  }

 private:
  Numbers expect(uint32_t frame) const { return frame == next_frame_ ? last_ : Numbers{}; }
  void note(const Numbers& move, uint32_t frame) {
    if (next_frame_ > 0) last_ = move;
    next_frame_ = frame + 1;
  }

  Numbers last_{};
  uint32_t next_frame_ = 0;
};

}  // namespace motion
}  // namespace rubble
