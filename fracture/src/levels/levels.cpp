#include "levels/levels.hpp"

#include "levels/divide.hpp"

namespace rubble::cutting {
namespace {

/// By bisection, since pow() differs between libraries.
double root_of(double value, uint32_t degree) {
  double low = 1, high = std::max(1.0, value);
  for (int round = 0; round < 64; ++round) {
    const double middle = (low + high) / 2;
    double power = 1;
    for (uint32_t i = 0; i < degree; ++i) power *= middle;
    (power < value ? low : high) = middle;
  }
  return high;
}

/// A node for each set of pieces.
Graph graph_of(const CollectionData& data, const Partition& sets) {
  Graph graph{std::vector<Graph::Node>(sets.count)};
  for (uint32_t i = 0; i < data.pieces.size(); ++i) {
    Graph::Node& node = graph.nodes[sets.set_of[i]];
    const Piece& piece = data.pieces[i];
    node.volume += piece.volume;
    node.center += (Vec3d(piece.center) - node.center) * (piece.volume / node.volume);
  }
  const auto node_at = [&](uint32_t end) {
    return sets.set_of[data.bonds[end / 2].pieces[end % 2]];
  };
  graph.neighbours = group_by(sets.count, 2 * data.bonds.size(), node_at);
  for (uint32_t& end : graph.neighbours.items) {
    graph.areas.push_back(node_at(end) == node_at(end ^ 1) ? 0 : data.bonds[end / 2].area);
    end = node_at(end ^ 1);
  }
  return graph;
}

Partition connected_sets(const Graph& graph) {
  DisjointSets sets(graph.nodes.size());
  for (uint32_t node = 0; node < graph.nodes.size(); ++node)
    for (const uint32_t other : graph.neighbours[node]) sets.join(node, other);
  return sets.partition();
}

/// Divides each connected set into chunks of about one volume, so that there are about `wanted`.
Partition refined(const Graph& graph, const Partition& sets, double wanted, const Job& job) {
  const Lists members = sets.members();
  std::vector<double> volumes(sets.count);
  for (uint32_t node = 0; node < graph.nodes.size(); ++node)
    volumes[sets.set_of[node]] += graph.nodes[node].volume;
  const double target = std::accumulate(volumes.begin(), volumes.end(), 0.0) / wanted;

  std::vector<Partition> divided(sets.count);
  job.for_each(sets.count, 1, [&](uint32_t set, int) {
    const double count =
        std::clamp(std::round(volumes[set] / target), 1.0, double(members[set].size()));
    divided[set] = divide(graph.among(members[set]), uint32_t(count));
  });
  Partition chunks{std::vector<uint32_t>(graph.nodes.size())};
  for (uint32_t set = 0; set < sets.count; chunks.count += divided[set++].count)
    for (size_t i = 0; i < members[set].size(); ++i)
      chunks.set_of[members[set][i]] = chunks.count + divided[set].set_of[i];
  return chunks;
}

}  // namespace

void add_levels(CollectionData& data, uint32_t count, const Job& job) {
  const size_t kept = data.piece_chunks.size();
  if (kept + 1 >= count) return;
  Partition nodes{kept == 0 ? indices_below(data.pieces.size()) : data.piece_chunks.back()};
  nodes.count = *std::max_element(nodes.set_of.begin(), nodes.set_of.end()) + 1;
  const Graph graph = graph_of(data, nodes);

  // From the top down, so that no level inherits the unevenness of those below.
  data.piece_chunks.resize(count - 1, nodes.set_of);
  Partition chunks = connected_sets(graph);
  double above = 1;
  for (uint32_t level = count - 1; level > kept; --level) {
    const double ratio = root_of(nodes.count / above, uint32_t(level - kept + 1));
    chunks = refined(graph, chunks, above * std::max(ratio, 2.0), job);
    above = chunks.count;
    for (uint32_t& chunk : data.piece_chunks[level - 1]) chunk = chunks.set_of[chunk];
  }
}

}  // namespace rubble::cutting
