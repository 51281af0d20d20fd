#include "queries/queries.hpp"

namespace rubble::queries {

void Queries::gather(const collision::SweptBox& box, const QueryFilter& filter) {
  const uint32_t ignored = directory_.body_of(filter.ignore);
  for (const uint32_t body : nearby_.bodies(box)) {
    const dynamics::Traits& traits = dynamics_.bodies.traits[body];
    if (body == ignored || !admits(filter, traits.filter.query_layers, traits.sensor)) continue;
    for (const uint32_t collider : nearby_.colliders(body, box))
      offer(directory_.owner_of(collider, body), collider, nearby_.place(body, collider));
  }
}

}  // namespace rubble::queries
