// Halves the graph again and again. A sweep grows one connected side along a direction. At each
// step the other side is the largest connected part of the rest, so both sides are always whole.
#include "levels/divide.hpp"

#include <queue>

namespace rubble::cutting {
namespace {

/// Sums over some nodes.
struct Lump {
  uint32_t count = 0;
  double volume = 0;
  double border = 0;  ///< The area of their bonds to other nodes.
};

/// The far side is what is connected to `seed` among the nodes from `step` on in a sweep.
struct Split {
  double cost = 1e300;
  size_t step = 0;
  uint32_t seed = 0;
  uint32_t far_sets = 1;  ///< How many sets the far side is to make.
};

class Halver {
 public:
  Halver(const Graph& graph, uint32_t count)
      : graph_(graph), count_(count), size_(uint32_t(graph.nodes.size())) {
    for (const Graph::Node& node : graph.nodes) {
      volume_ += node.volume;
      center_ += (node.center - center_) * (node.volume / volume_);
    }
  }

  /// The near side is set 0, and the far side set 1.
  std::pair<Partition, uint32_t> run() const {
    Split best;
    std::vector<uint32_t> best_order;
    const Vec3d axis = longest_axis();
    for (const Vec3d direction : {axis, -axis, Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
      std::vector<uint32_t> order = sweep(direction);
      if (const Split split = best_split(order); split.cost < best.cost) {
        best = split;
        best_order = std::move(order);
      }
    }
    std::vector<uint8_t> is_free(size_);
    for (size_t i = best.step; i < best_order.size(); ++i) is_free[best_order[i]] = 1;
    Partition sides{std::vector<uint32_t>(size_), 2};
    for (std::vector<uint32_t> stack{best.seed}; !stack.empty();) {
      const uint32_t node = stack.back();
      stack.pop_back();
      sides.set_of[node] = 1;
      for (const uint32_t other : graph_.neighbours[node])
        if (std::exchange(is_free[other], 0)) stack.push_back(other);
    }
    return {std::move(sides), best.far_sets};
  }

 private:
  /// By power iteration.
  Vec3d longest_axis() const {
    Mat3d spread;
    for (const Graph::Node& node : graph_.nodes)
      spread += Mat3d::outer(node.center - center_, node.center - center_) * node.volume;
    Vec3d axis{0.8, 0.5, 0.3};
    for (int round = 0; round < 24; ++round) axis = normalized(spread * axis);
    return axis;
  }

  /// Each node is the least far along the direction of those next to the ones before it.
  std::vector<uint32_t> sweep(Vec3d direction) const {
    using Entry = std::pair<double, uint32_t>;
    const auto entry = [&](uint32_t i) { return Entry{dot(graph_.nodes[i].center, direction), i}; };
    Entry first = entry(0);
    for (uint32_t node = 1; node < size_; ++node) first = std::min(first, entry(node));
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> front;
    std::vector<uint8_t> seen(size_);
    std::vector<uint32_t> order;
    seen[first.second] = 1;
    for (front.push(first); !front.empty();) {
      order.push_back(front.top().second);
      front.pop();
      for (const uint32_t other : graph_.neighbours[order.back()])
        if (!std::exchange(seen[other], 1)) front.push(entry(other));
    }
    return order;
  }

  /// A ratio cut (Wei and Cheng, 1989), made dearer if a side cannot be shared out evenly.
  Split priced(const Lump& far) const {
    const double share = std::clamp(far.volume / volume_, 1e-12, 1 - 1e-12);
    const double sets =
        std::clamp(std::round(share * count_), std::max(1.0, double(count_) - (size_ - far.count)),
                   double(std::min(far.count, count_ - 1)));
    const double uneven = std::abs(share * count_ - sets) / std::min(sets, count_ - sets);
    const double penalty = 1 + 2 * uneven + 30 * uneven * uneven;
    return {.cost = penalty * far.border / (share * (1 - share)), .far_sets = uint32_t(sets)};
  }

  /// Runs the sweep backward, so that the parts of the rest only ever join.
  Split best_split(const std::vector<uint32_t>& order) const {
    DisjointSets sets(size_);
    std::vector<Lump> parts(size_);  // A root's is that of its set.
    uint32_t largest = order.back();
    Split best;
    for (size_t step = order.size() - 1; step > 0; --step) {
      const uint32_t node = order[step];
      parts[node] = {1, graph_.nodes[node].volume};
      const Lists& links = graph_.neighbours;
      for (uint32_t i = links.starts[node]; i < links.starts[node + 1]; ++i) {
        const uint32_t own = sets.root(node), other = sets.root(links.items[i]);
        parts[own].border += parts[other].count > 0 ? -graph_.areas[i] : graph_.areas[i];
        if (parts[other].count == 0 || other == own) continue;
        parts[other].count += parts[own].count;
        parts[other].volume += parts[own].volume;
        parts[other].border += parts[own].border;
        sets.absorb(other, own);
      }
      if (parts[sets.root(node)].volume > parts[sets.root(largest)].volume) largest = node;
      if (const Split split = priced(parts[sets.root(largest)]); split.cost < best.cost)
        best = {split.cost, step, largest, split.far_sets};
    }
    return best;
  }

  const Graph& graph_;
  uint32_t count_, size_;
  double volume_ = 0;
  Vec3d center_;
};

}  // namespace

Graph Graph::among(std::span<const uint32_t> members) const {
  Graph graph;
  for (const uint32_t node : members) {
    graph.nodes.push_back(nodes[node]);
    for (uint32_t i = neighbours.starts[node]; i < neighbours.starts[node + 1]; ++i) {
      const auto at = std::lower_bound(members.begin(), members.end(), neighbours.items[i]);
      if (at == members.end() || *at != neighbours.items[i]) continue;
      graph.neighbours.items.push_back(uint32_t(at - members.begin()));
      graph.areas.push_back(areas[i]);
    }
    graph.neighbours.end_list();
  }
  return graph;
}

Partition divide(const Graph& graph, uint32_t count) {
  if (count == graph.nodes.size()) return {indices_below(count), count};
  Partition sets{std::vector<uint32_t>(graph.nodes.size()), count};
  if (count == 1) return sets;
  const auto [sides, far_sets] = Halver(graph, count).run();
  const Lists members = sides.members();
  for (uint32_t side = 0; side < 2; ++side) {
    const Partition part = divide(graph.among(members[side]), side ? far_sets : count - far_sets);
    for (size_t i = 0; i < part.set_of.size(); ++i)
      sets.set_of[members[side][i]] = side * (count - far_sets) + part.set_of[i];
  }
  return sets;
}

}  // namespace rubble::cutting
