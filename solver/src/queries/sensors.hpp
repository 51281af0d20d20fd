// Reports what enters and leaves the sensors.
#pragma once

#include <rubble/events.hpp>
#include <vector>

#include "directory.hpp"
#include "queries/nearby.hpp"

namespace rubble::queries {

class Sensors {
 public:
  Sensors(const dynamics::Dynamics& dynamics, const Directory& directory, Nearby& nearby,
          Events& events)
      : dynamics_(dynamics),
        directory_(directory),
        nearby_(nearby),
        events_(events),
        prober_(*dynamics.context.hull_kernels) {}

  /// It is forgotten once its body is gone.
  void add(BodyId sensor) { sensors_.push_back({sensor, {}}); }
  /// At the end of a step, while colliders are still where it began.
  void publish();

  void transfer(auto& archive) { archive(sensors_); }
  void list(snapshot::Inventory& inventory) const;
  void resume(const snapshot::Inventory& inventory);

 private:
  struct Sensor {
    BodyId id;
    std::vector<BodyOrPiece> inside;  ///< In ascending order.
  };

  bool senses(uint32_t sensor, uint32_t body) const;
  /// Adds to `inside_` and `crossed_` for one of the sensor's own colliders.
  void look(uint32_t sensor, uint32_t own);
  bool has_crossed(uint32_t sensor, uint32_t own, uint32_t body, uint32_t collider);
  void report(Sensor& sensor);

  const dynamics::Dynamics& dynamics_;
  const Directory& directory_;
  Nearby& nearby_;
  Events& events_;
  collision::Prober prober_;
  std::vector<Sensor> sensors_;
  std::vector<BodyOrPiece> inside_, crossed_;  // Now, and at some time during the step.
};

}  // namespace rubble::queries
