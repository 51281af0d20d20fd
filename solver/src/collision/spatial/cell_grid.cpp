#include "collision/spatial/cell_grid.hpp"

#include <cmath>

#include "core/random.hpp"

namespace rubble::collision::spatial {
namespace {

constexpr size_t kSizeSamples = 64;
/// A cell is this many times as wide as the boxes that nine in ten are no larger than.
constexpr double kCellPerBox = 1.25;
/// There are between this many boxes for each bucket and half as many.
constexpr size_t kBoxesPerBucket = 5;
/// More than the relative error of SweptBox::entry.
constexpr double kSweepError = 4e-6;

Vec3d size_of(const Bounds& box) { return Vec3d(box.high) - Vec3d(box.low); }
double greatest(Vec3d v) { return std::max({v.x, v.y, v.z}); }

}  // namespace

void CellGrid::start(std::span<const Entry> entries, Boxes boxes, Work& work) {
  std::array<double, kSizeSamples> sizes{};
  std::array<std::array<double, kSizeSamples>, 3> centers{};
  Random random(entries.size());
  for (size_t i = 0; i < kSizeSamples && !entries.empty(); ++i) {
    const Entry& entry = entries[random.below(uint32_t(entries.size()))];
    sizes[i] = greatest(size_of(boxes[entry.id]));
    for (int axis = 0; axis < 3; ++axis) centers[axis][i] = entry.center[axis];
  }
  work.done += kSizeSamples * Work::kPerNode;

  // Deciles, so that a few huge or far-flung boxes count for nothing.
  constexpr size_t kLow = kSizeSamples / 10, kHigh = kSizeSamples - 1 - kLow;
  std::ranges::sort(sizes);
  cell_ = std::max(kCellPerBox * sizes[kHigh], 1e-5);
  cells_per_metre_ = 1 / cell_;
  std::array<double, 3> spread{};
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::sort(centers[axis]);
    spread[axis] = centers[axis][kHigh] - centers[axis][kLow] + cell_;
  }
  for (bits_ = {}; bucket_count() * kBoxesPerBucket < entries.size();) {
    const auto axis = size_t(std::ranges::max_element(spread) - spread.begin());
    ++bits_[axis];
    spread[axis] /= 2;
  }

  buckets_.clear();
  buckets_.reserve(bucket_count());
  reach_ = {};
  extent_ = {};
}

bool CellGrid::build(Work& work) {
  for (; buckets_.size() < bucket_count() && !work.spent(); work.done += Work::kPerNode)
    buckets_.add();
  return buckets_.size() == bucket_count();
}

int64_t CellGrid::cell_of(double coordinate) const {
  constexpr double kLast = 0x1p60;
  const double cells = std::max(-kLast, std::min(kLast, coordinate * cells_per_metre_));
  const auto whole = int64_t(cells);
  return whole - (double(whole) > cells);
}

uint32_t CellGrid::bucket_of(uint32_t x, uint32_t y, uint32_t z) const {
  const auto wrapped = [&](uint32_t cell, int axis) { return cell & ((1u << bits_[axis]) - 1); };
  return (wrapped(z, 2) << bits_[1] | wrapped(y, 1)) << bits_[0] | wrapped(x, 0);
}

uint32_t CellGrid::set(uint32_t slot, uint32_t id, const Bounds& box) {
  const Vec3d size = size_of(box) * 1.000001;  // Rounded up.
  const uint32_t bucket = bucket_of(uint32_t(cell_of(box.low.x)), uint32_t(cell_of(box.low.y)),
                                    uint32_t(cell_of(box.low.z)));
  const bool held = holds(slot, id), fits = greatest(size) <= cell_;
  if (!held || !fits || slot / kWidth != bucket) {
    if (held) remove(slot);
    slot = fits ? buckets_.free_slot(bucket) : kNowhere;
    if (slot == kNowhere) return kNowhere;
  }
  buckets_.put(slot, box, BoxNode::kItem | id);
  reach_ = max(reach_, size);
  extent_.add(box);
  return slot;
}

CellGrid::Block CellGrid::block_around(Vec3d low, Vec3d high) const {
  low = max(low - reach_, Vec3d(extent_.low));
  high = min(high, Vec3d(extent_.high));
  Block block;
  for (int axis = 0; axis < 3; ++axis) {
    const int64_t first = cell_of(low[axis]), count = cell_of(high[axis]) - first + 1;
    block.first[axis] = uint32_t(first);
    block.count[axis] = uint32_t(std::clamp<int64_t>(count, 0, int64_t(1) << bits_[axis]));
  }
  return block;
}

template <class Box>
void CellGrid::search(const Block& block, BoxKernels::Search<Box> kernel, const Box& box,
                      std::vector<uint32_t>& found) const {
  constexpr size_t kBatch = 64;
  uint32_t batch[kBatch];
  size_t size = 0;
  for (uint32_t z = 0; z < block.count[2]; ++z) {
    for (uint32_t y = 0; y < block.count[1]; ++y) {
      for (uint32_t x = 0; x < block.count[0]; ++x) {
        batch[size++] = bucket_of(block.first[0] + x, block.first[1] + y, block.first[2] + z);
        if (size < kBatch) continue;
        kernel(buckets_.data(), {batch, size}, box, found);
        size = 0;
      }
    }
  }
  if (size > 0) kernel(buckets_.data(), {batch, size}, box, found);
}

void CellGrid::query(const Bounds& box, std::vector<uint32_t>& found) const {
  search(block_around(Vec3d(box.low), Vec3d(box.high)), kernels_.still, box, found);
}

void CellGrid::query(const SweptBox& box, std::vector<uint32_t>& found) const {
  const std::optional<float> entry = box.entry(extent_);
  if (!entry) return;
  const Vec3d low(box.start.low), high(box.start.high), travel(box.travel);
  double enter = *entry * (1 - kSweepError), leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    if (travel[axis] > 0) leave = std::min(leave, (extent_.high[axis] - low[axis]) / travel[axis]);
    if (travel[axis] < 0) leave = std::min(leave, (extent_.low[axis] - high[axis]) / travel[axis]);
  }
  leave = std::max(leave, enter);
  const auto block_between = [&](double from, double to) {
    const Vec3d a = travel * (from * (1 - kSweepError)), b = travel * (to * (1 + kSweepError));
    return block_around(low + min(a, b), high + max(a, b));
  };

  // It goes in strides, unless they would come to more than all the buckets around its path.
  const double stride = 2 * cell_ + greatest(high - low);
  const double strides = std::floor(greatest(abs(travel)) * (leave - enter) / stride) + 1;
  const double share = (leave - enter) / strides;
  const Block whole = block_between(enter, leave);
  const size_t each =
      block_between(enter + share * (strides - 1) / 2, enter + share * (strides + 1) / 2).size();
  if (!(strides * double(each + 1) < double(whole.size())))
    return search(whole, kernels_.swept, box, found);

  const auto first = ptrdiff_t(found.size());
  for (size_t i = 0; i < size_t(strides); ++i)
    search(block_between(enter + share * double(i), enter + share * double(i + 1)), kernels_.swept,
           box, found);
  std::sort(found.begin() + first, found.end());
  found.erase(std::unique(found.begin() + first, found.end()), found.end());
}

}  // namespace rubble::collision::spatial
