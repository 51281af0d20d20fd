// One of the host's bodies, for as long as a blow takes.
#pragma once

#include <rubble/breaker.hpp>

#include "collision/model.hpp"
#include "dynamics/dynamics.hpp"

namespace rubble::hosted {

Result<void> validate(const Breaker::Movement& movement);

class Guest {
 public:
  /// Checks the body.
  static Result<std::unique_ptr<Guest>> create(const Breaker::Body& body,
                                               dynamics::Dynamics& dynamics);
  Guest(const Breaker::Body& body, collision::Model model, dynamics::Dynamics& dynamics);
  Guest(const Guest&) = delete;
  Guest& operator=(const Guest&) = delete;
  ~Guest();

  uint32_t body() const { return body_; }
  Breaker::Movement movement() const;

 private:
  dynamics::Dynamics& dynamics_;
  collision::Model model_;
  Range colliders_;
  uint32_t body_;
};

}  // namespace rubble::hosted
