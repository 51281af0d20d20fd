// Which destructibles are bonded into one.
#include <algorithm>

#include "collection/lists.hpp"
#include "scene/readers.hpp"
#include "text.hpp"

namespace rubble::baking {
namespace {

constexpr Limits kGap{0, 1e3, "m"};

/// What a group has once, as it is one destructible in the world.
constexpr std::string_view kSharedKeys[] = {
    "velocity",        "angular_velocity",  "damping", "filter", "contact_events",
    "level_strengths", "damage_thresholds", "debris",  "cutting"};

std::vector<size_t> read_partners(const Node& node, size_t self, const SceneFile& scene) {
  std::vector<size_t> partners;
  for (const Node& name : node.is_list() ? node.items() : std::vector{node}) {
    partners.push_back(find_destructible(name, scene));
    if (partners.back() == self) name.fail("a destructible cannot be bonded to itself");
  }
  return partners;
}

/// Any member may give it, but those that do must agree.
void read_seam_key(std::string_view key, const Reader& read, float& value,
                   const SceneFile::Group& group, const std::vector<Node>& items) {
  std::optional<float> earlier;
  for (const size_t member : group.members) {
    const std::optional<Node> node = items[member].find(key);
    if (!node) continue;
    if (group.members.size() == 1) node->fail(R"(it has no seam without "bonded_to")");
    read(*node);
    if (earlier && *earlier != value)
      node->fail("destructibles that are bonded together share this, and an earlier one has " +
                 to_text(*earlier));
    earlier = value;
  }
}

void check_shared_keys(const SceneFile::Group& group, const std::vector<Node>& items,
                       const SceneFile& scene) {
  const std::string first = in_quotes(scene.destructibles[group.members[0]].name);
  for (size_t i = 1; i < group.members.size(); ++i)
    for (const std::string_view key : kSharedKeys)
      if (const std::optional<Node> node = items[group.members[i]].find(key))
        node->fail("destructibles that are bonded together share this: give it to the first, " +
                   first);
}

}  // namespace

Table group_keys() {
  const auto later = [](const Node&) {};
  return {{"bonded_to", later}, {"seam_strength", later}, {"seam_gap", later}};
}

void read_groups(const Node& list, SceneFile& scene) {
  const std::vector<Node> items = list.items();
  cutting::DisjointSets sets(items.size());
  for (uint32_t i = 0; i < items.size(); ++i) {
    if (const std::optional<Node> partners = items[i].find("bonded_to"))
      scene.destructibles[i].bonded_to = read_partners(*partners, i, scene);
    for (const size_t other : scene.destructibles[i].bonded_to) sets.join(i, uint32_t(other));
  }
  const cutting::Partition partition = sets.partition();
  scene.groups.resize(partition.count);
  for (size_t i = 0; i < items.size(); ++i) scene.groups[partition.set_of[i]].members.push_back(i);
  for (SceneFile::Group& group : scene.groups) {
    check_shared_keys(group, items, scene);
    read_seam_key("seam_strength", into_strength(group.seam_strength), group.seam_strength, group,
                  items);
    read_seam_key("seam_gap", into(group.seam_gap, kGap), group.seam_gap, group, items);
  }
}

}  // namespace rubble::baking
