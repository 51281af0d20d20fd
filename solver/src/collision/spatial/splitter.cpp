#include "collision/spatial/splitter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace rubble::collision::spatial {
namespace {

/// At least this many entries, and fewer than twice as many, choose the axis.
constexpr size_t kSamples = 32;

int longest_axis(std::span<const Entry> entries) {
  Bounds centers;
  const size_t stride = std::max<size_t>(entries.size() / kSamples, 1);
  // Out of step, so that the samples of a lattice do not all fall in one column.
  for (size_t i = 0; i + stride <= entries.size(); i += stride) {
    const float* center = entries[i + ((i * 0x9e3779b9 & 0xffffffff) * stride >> 32)].center;
    centers.add(Vec3{center[0], center[1], center[2]});
  }
  const Vec3 size = centers.size();
  return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

}  // namespace

Splitter::Halving::Halving(const Run& whole)
    : run(whole),
      axis(longest_axis(whole.entries)),
      middle(whole.entries.size() * (whole.count / 2) / whole.count),
      end(whole.entries.size()) {
  choose_pivot();
}

void Splitter::Halving::choose_pivot() {
  const auto key = [&](size_t sixteenths) {
    return run.entries[begin + (end - begin) * sixteenths / 16].center[axis];
  };
  const float a = key(3), b = key(8), c = key(14);
  pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
  read = write = begin;
  takes_ties = false;
}

bool Splitter::Halving::advance(Work& work) {
  while (!work.spent()) {
    const size_t stop = read + std::min(end - read, work.limit - work.done);
    work.done += stop - read;
    // Lomuto's partition. A block is compared before any of it moves, so no branch is mispredicted.
    Entry *entries = run.entries.data(), *below = entries + write;
    for (size_t first = read; first < stop; first += 64) {
      uint64_t are_below = 0;
      for (size_t i = std::min<size_t>(stop - first, 64); i-- > 0;)
        are_below = 2 * are_below + (entries[first + i].center[axis] < pivot);
      for (; are_below; are_below &= are_below - 1)
        std::swap(entries[first + std::countr_zero(are_below)], *below++);
    }
    read = stop;
    write = size_t(below - entries);
    if (read < end) return false;

    if (write == middle || (takes_ties && (write > middle || write == begin))) return true;
    if (write == begin) {
      // The pivot is the least key, so another pass sets aside all that equal it.
      pivot = std::nextafter(pivot, std::numeric_limits<float>::infinity());
      read = begin;
      takes_ties = true;
    } else {
      (write < middle ? begin : end) = write;
      choose_pivot();
    }
  }
  return false;
}

std::optional<Splitter::Run> Splitter::next(Work& work) {
  while (!work.spent() && !finished()) {
    if (!halving_) {
      const Run run = pending_.back();
      pending_.pop_back();
      if (run.count == 1) return run;
      halving_.emplace(run);
      work.done += kSamples;
    }
    if (!halving_->advance(work)) break;
    const Run& run = halving_->run;
    const uint32_t half = run.count / 2;
    add({run.entries.subspan(halving_->middle), run.number + half, run.count - half});
    add({run.entries.first(halving_->middle), run.number, half});
    halving_.reset();
  }
  return std::nullopt;
}

}  // namespace rubble::collision::spatial
