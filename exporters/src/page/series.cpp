#include "page/series.hpp"

#include "page/block.hpp"

namespace rubble::exporting {

void Series::add_frame(std::span<const int32_t> values) {
  uint32_t zeros = 0;
  const auto end_zeros = [&] {
    if (zeros == 0) return;
    put(0);
    put(zeros - 1);
    zeros = 0;
  };
  for (size_t i = 0; i < values.size(); ++i) {
    const uint32_t change = uint32_t(values[i]) - values_[i], miss = change - changes_[i];
    values_[i] = uint32_t(values[i]);
    if (guess_ == Guess::SameChange) changes_[i] = change;
    if (miss == 0) {
      ++zeros;
    } else {
      end_zeros();
      put(miss << 1 ^ uint32_t(int32_t(miss) >> 31));
    }
  }
  end_zeros();
  if (++waiting_ == kFramesPerBlock) flush();
}

void Series::flush() {
  if (waiting_ > 0) write_block(name_, block_, output_);
  block_.clear();
  waiting_ = 0;
}

void Series::put(uint32_t number) {
  for (; number >= 128; number >>= 7) block_ += char(number | 128);
  block_ += char(number);
}

}  // namespace rubble::exporting
