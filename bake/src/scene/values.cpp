#include "scene/values.hpp"

#include <limits>
#include <variant>

#include "scene/readers.hpp"

namespace rubble::baking {
namespace {

using AnyValue = std::variant<ScalarValue, VectorValue>;

constexpr Limits kTerm{-1e15, 1e15};
constexpr Limits kNoiseRate{0, 1e6, "a second"};

AnyValue read_any(const Node& node, const Limits& limits = kTerm);

ScalarValue read_scalar(const Node& node, const Limits& limits = kTerm) {
  const AnyValue value = read_any(node, node.is_list() ? kTerm : limits);
  if (!std::holds_alternative<ScalarValue>(value)) node.fail("expected a scalar, not a vector");
  return std::get<ScalarValue>(value);
}

VectorValue read_vector(const Node& node, const Limits& limits = kTerm) {
  const AnyValue value = read_any(node, node.is_list() ? limits : kTerm);
  if (!std::holds_alternative<VectorValue>(value))
    node.fail("expected a vector, such as [x, y, z], not a scalar");
  return std::get<VectorValue>(value);
}

AnyValue read_radial(const Node& node) {
  float magnitude = 1;
  Vec3 position;
  node.read({type_key(),
             {"magnitude", into(magnitude, kTerm)},
             {"position", into(position, kCoordinate)}});
  return values::radial(magnitude, position);
}

AnyValue read_vortex(const Node& node) {
  float magnitude = 1;
  Vec3 axis{0, 1, 0}, position;
  node.read({type_key(),
             {"magnitude", into(magnitude, kTerm)},
             {"axis", into(axis, kFactor)},
             {"position", into(position, kCoordinate)}});
  return values::vortex(magnitude, axis, position);
}

Key region_key(Region& region) { return {"region", into_region(region), kRequired}; }

AnyValue read_mask(const Node& node) {
  Region region;
  node.read({type_key(), region_key(region)});
  return values::mask(region);
}

AnyValue read_falloff(const Node& node) {
  using values::Fade;
  Region region;
  float width = 0;
  Fade fade = Fade::Linear;
  const auto read_fade = [&](const Node& value) {
    fade = value.choice<Fade>(
        {{"linear", Fade::Linear}, {"squared", Fade::Squared}, {"smooth", Fade::Smooth}});
  };
  node.read({type_key(), region_key(region), {"width", into(width, kLength)}, {"fade", read_fade}});
  return values::falloff(region, width, fade);
}

values::Noise read_noise(const Node& node) {
  values::Noise noise;
  const auto seed = [&](const Node& value) {
    noise.seed = value.whole(0, std::numeric_limits<uint64_t>::max());
  };
  node.read({type_key(),
             {"size", into(noise.size, kLength)},
             {"rate", into(noise.rate, kNoiseRate)},
             {"seed", seed}});
  return noise;
}

AnyValue read_curve(const Node& node) {
  std::vector<values::CurvePoint> points;
  const auto read_points = [&](const Node& list) {
    for (const Node& item : list.items()) {
      const std::vector<Node> pair = item.tuple(2, "[time, value]");
      points.push_back({float(pair[0].number(kTime)), float(pair[1].number(kTerm))});
    }
  };
  node.read({type_key(), {"points", read_points, kRequired}});
  return values::curve(std::move(points));
}

AnyValue read_cull(const Node& node) {
  AnyValue value;
  ScalarValue where;
  node.read({type_key(),
             {"value", [&](const Node& given) { value = read_any(given); }, kRequired},
             {"where", into(where, kTerm), kRequired}});
  return std::visit([&](const auto& kept) -> AnyValue { return values::cull(kept, where); }, value);
}

/// Reads the list "of" from left to right, with next(so_far, item).
AnyValue fold(const Node& node, const std::function<AnyValue(const AnyValue&, const Node&)>& next) {
  AnyValue result;
  const auto read_items = [&](const Node& list) {
    const std::vector<Node> items = list.items();
    if (items.empty()) list.fail("expected at least one value");
    result = read_any(items[0]);
    for (size_t i = 1; i < items.size(); ++i) result = next(result, items[i]);
  };
  node.read({type_key(), {"of", read_items, kRequired}});
  return result;
}

/// For values that are all scalars or all vectors.
template <class Combine>
AnyValue fold_alike(const Node& node, const Combine& combine) {
  return fold(node, [&](const AnyValue& so_far, const Node& item) -> AnyValue {
    if (const auto* scalar = std::get_if<ScalarValue>(&so_far))
      return combine(*scalar, read_scalar(item));
    return combine(std::get<VectorValue>(so_far), read_vector(item));
  });
}

AnyValue read_sum(const Node& node) {
  return fold_alike(node, [](const auto& a, const auto& b) { return a + b; });
}
AnyValue read_min(const Node& node) {
  return fold_alike(node, [](const auto& a, const auto& b) { return values::min(a, b); });
}
AnyValue read_max(const Node& node) {
  return fold_alike(node, [](const auto& a, const auto& b) { return values::max(a, b); });
}

/// At most one factor is a vector.
AnyValue read_product(const Node& node) {
  return fold(node, [](const AnyValue& so_far, const Node& item) -> AnyValue {
    if (const auto* vector = std::get_if<VectorValue>(&so_far)) return *vector * read_scalar(item);
    return std::visit(
        [&](const auto& factor) -> AnyValue { return std::get<ScalarValue>(so_far) * factor; },
        read_any(item));
  });
}

AnyValue read_any(const Node& node, const Limits& limits) {
  if (node.is_list()) return VectorValue(Vec3(node.vector(limits)));
  if (!node.is_object()) return ScalarValue(float(node.number(limits)));
  const auto read = node.at("type").choice<AnyValue (*)(const Node&)>(
      {{"radial", read_radial},
       {"vortex", read_vortex},
       {"mask", read_mask},
       {"falloff", read_falloff},
       {"noise", [](const Node& n) -> AnyValue { return values::noise(read_noise(n)); }},
       {"vector_noise",
        [](const Node& n) -> AnyValue { return values::vector_noise(read_noise(n)); }},
       {"curve", read_curve},
       {"sum", read_sum},
       {"product", read_product},
       {"min", read_min},
       {"max", read_max},
       {"cull", read_cull}});
  AnyValue value = read(node);
  node.check(std::visit([](const Value& made) { return validate(made); }, value));
  return value;
}

}  // namespace

Reader into(ScalarValue& target, const Limits& limits) {
  return [&target, limits](const Node& node) { target = read_scalar(node, limits); };
}

Reader into(VectorValue& target, const Limits& limits) {
  return [&target, limits](const Node& node) { target = read_vector(node, limits); };
}

}  // namespace rubble::baking
