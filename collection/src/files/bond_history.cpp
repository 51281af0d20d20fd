#include "files/bond_history.hpp"

#include <algorithm>

namespace rubble::files {
namespace {

const char* const kBrokenAt = "destructible.broken_at";
const char* const kSamples = "bond_sample.header";
const char* const kLevels = "bond_sample.levels";

constexpr uint32_t kWhole = UINT32_MAX;
constexpr uint8_t kFull = 100;

std::vector<uint8_t> levels_of(const CacheBonds& bonds) {
  std::vector<uint8_t> levels;
  levels.reserve(2 * bonds.damage.size());
  for (const std::vector<float>* shares : {&bonds.damage, &bonds.load})
    for (const float share : *shares) levels.push_back(uint8_t((int(share * 2 * kFull) + 1) / 2));
  return levels;
}

/// Whether far fewer of the levels differ from the key's than from zero.
bool is_near(const std::vector<uint8_t>& levels, const std::vector<uint8_t>& key) {
  if (levels.size() != key.size()) return false;
  size_t changed = 0, set = 0;
  for (size_t i = 0; i < levels.size(); ++i) {
    changed += levels[i] != key[i];
    set += levels[i] != 0;
  }
  return 2 * changed < set;
}

}  // namespace

BondWriter::BondWriter(size_t destructibles)
    : histories_(destructibles), samples_(kSamples), levels_(kLevels) {}

void BondWriter::set(uint32_t destructible, const CacheBonds& bonds, uint32_t frame,
                     ContainerWriter& writer) {
  History& history = histories_[destructible];
  history.broken_at.resize(bonds.broken.size(), kWhole);
  for (size_t i = 0; i < bonds.broken.size(); ++i)
    history.broken_at[i] = std::min(history.broken_at[i], bonds.broken[i] ? frame : kWhole);

  std::vector<uint8_t> levels = levels_of(bonds);
  if (levels.empty() || levels == history.last) return;
  const bool is_key = !is_near(levels, history.key);
  samples_.add({destructible, frame, uint32_t(bonds.broken.size()), is_key}, writer);
  for (size_t i = 0; i < levels.size(); ++i)
    levels_.add(is_key ? levels[i] : uint8_t(levels[i] - history.key[i]), writer);
  if (is_key) history.key = levels;
  history.last = std::move(levels);
}

void BondWriter::finish(const CacheContents& contents, ContainerWriter& writer) {
  for (size_t i = 0; i < histories_.size(); ++i)
    histories_[i].broken_at.resize(contents.destructibles[i].collection.bonds().size(), kWhole);
  Packer(writer).lists(kBrokenAt, histories_, &History::broken_at);
  samples_.flush(writer);
  levels_.flush(writer);
}

Result<void> BondReader::open(const CacheContents& contents) {
  std::vector<BondSample> samples;
  Unpacker unpacker(reader_);
  unpacker.lists(kBrokenAt, histories_, &History::broken_at);
  unpacker.rows(kSamples, samples);
  if (!unpacker.status()) return unpacker.status();
  if (!std::equal(histories_.begin(), histories_.end(), contents.destructibles.begin(),
                  contents.destructibles.end(), [](const History& history, const auto& owner) {
                    return history.broken_at.size() == owner.collection.bonds().size();
                  }))
    return reader_.invalid(kBrokenAt, "does not have a row for each bond");

  uint64_t start = 0;
  for (const BondSample& sample : samples) {
    if (sample.destructible >= histories_.size() ||
        sample.bonds > histories_[sample.destructible].broken_at.size())
      return reader_.invalid(kSamples, "names bonds that do not exist");
    std::vector<Sample>& own = histories_[sample.destructible].samples;
    if (!own.empty() && sample.frame < own.back().frame)
      return reader_.invalid(kSamples, "is not in order");
    if (!sample.is_key && (own.empty() || own.back().bonds != sample.bonds))
      return reader_.invalid(kSamples, "has a sample without a key");
    own.push_back(
        {sample.frame, sample.bonds, start, sample.is_key ? start : own.back().key_start});
    start += 2 * uint64_t(sample.bonds);
  }
  const auto count = reader_.row_count<uint8_t>(kLevels);
  if (!count) return count.error();
  if (*count != start) return reader_.invalid(kLevels, "is not as long as its samples add up to");
  return {};
}

Result<CacheBonds> BondReader::at(uint32_t destructible, uint32_t frame) const {
  const History& history = histories_[destructible];
  const size_t count = history.broken_at.size();
  CacheBonds bonds{std::vector<uint8_t>(count), std::vector<float>(count),
                   std::vector<float>(count)};
  for (size_t i = 0; i < count; ++i) bonds.broken[i] = history.broken_at[i] <= frame;

  const auto next = std::partition_point(history.samples.begin(), history.samples.end(),
                                         [&](const Sample& s) { return s.frame <= frame; });
  if (next == history.samples.begin()) return bonds;
  const Sample& sample = next[-1];
  const auto levels = read_levels(sample);
  if (!levels) return levels.error();
  for (size_t i = 0; i < sample.bonds; ++i) {
    bonds.damage[i] = float((*levels)[i]) / kFull;
    bonds.load[i] = float((*levels)[sample.bonds + i]) / kFull;
  }
  return bonds;
}

Result<std::vector<uint8_t>> BondReader::read_levels(const Sample& sample) const {
  auto levels = reader_.read<uint8_t>(kLevels, sample.start, 2 * uint64_t(sample.bonds));
  if (!levels) return levels;
  if (sample.key_start != sample.start) {
    const auto key = reader_.read<uint8_t>(kLevels, sample.key_start, levels->size());
    if (!key) return key.error();
    for (size_t i = 0; i < key->size(); ++i) (*levels)[i] += (*key)[i];
  }
  if (std::any_of(levels->begin(), levels->end(), [](uint8_t level) { return level > kFull; }))
    return reader_.invalid(kLevels, "has a share that is over 1");
  return levels;
}

}  // namespace rubble::files
