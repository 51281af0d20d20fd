// A copy of where a world's shapes are, which one thread can query while another steps the world.
#pragma once

#include <memory>
#include <rubble/collection.hpp>
#include <rubble/query.hpp>
#include <rubble/simd.hpp>
#include <vector>

namespace rubble {

namespace clusters {
struct Asset;
}
namespace collision {
struct Model;
}

/// The shapes of a body or of a destructible. They are immutable, and shared with the world.
struct Form {
  std::shared_ptr<const collision::Model> model{};
  std::shared_ptr<const clusters::Asset> asset{};
  bool sensor = false;

  explicit operator bool() const { return model || asset; }
  /// One for a body.
  uint32_t piece_count() const;
  /// Only of a destructible.
  const Collection& collection() const;
  friend bool operator==(const Form&, const Form&) = default;
};

/// It goes by the world's handles. Its index catches up at the next query, with what has changed.
class QueryCopy {
 public:
  explicit QueryCopy(Simd simd);
  ~QueryCopy();

  /// Adds or reshapes a body, or the destructible of a piece. An empty form removes it.
  void set_form(BodyOrPiece whole, const Form& form);
  /// It must have a form. It is not found until it has been put on some layer.
  void place(BodyOrPiece what, const Transform& pose, uint32_t query_layers);

  // As World's.
  Result<std::vector<Hit>> cast_ray(const Ray& ray, const QueryFilter& filter);
  Result<std::vector<Hit>> sweep(const Shape& shape, Quat rotation, const Ray& ray,
                                 const QueryFilter& filter);
  Result<std::vector<BodyOrPiece>> overlap(const Shape& shape, const Transform& pose,
                                           const QueryFilter& filter);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace rubble
