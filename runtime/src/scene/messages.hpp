// All that passes between the game's side and the physics side. Each has one owner at a time.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "scene/names.hpp"
#include "solver/query_copy.hpp"

namespace rubble::scene {

class Physics;

struct Command {
  const char* call;  ///< For errors.
  Proxy subject;
  std::function<Result<void>(Physics&)> run;
};

/// One frame's work.
struct Job {
  std::vector<Command> commands;
  uint32_t steps = 0;
  float leftover = 0;  ///< The share of a step by which the frame ends after those.
};

/// Something entered the world, was given other shapes, or left.
struct Presence {
  Proxy name;
  std::optional<Proxy> handle{};  ///< None if it left.
  Form form{};
  uint32_t parts = 0;    ///< Pieces or bones; one for a body.
  CharacterBone bone{};  ///< Of a character's body.
};

/// How a body, a piece or a bone is now. Only the pose is in `state`, unless more was asked for.
struct Move {
  Proxy name;
  uint32_t part = 0;
  PieceState state{};
  float scale = 1;
  uint32_t query_layers = 0;
  bool has_state = false;

  Transform pose() const { return {state.center, state.rotation}; }
};

/// What one step changed, or else what jumped between steps. It applies in this order.
struct Update {
  bool stepped = false;
  std::vector<Presence> presences;
  std::vector<Move> moves;
  std::vector<std::pair<Proxy, std::vector<uint8_t>>> bonds;
  std::vector<std::pair<Proxy, JointState>> joints;
  Events events;
};

/// What came of a job.
struct Report {
  std::vector<Update> updates;
  std::vector<CommandError> errors;
  double time = 0;  ///< The world's; s.
  double ms = 0;
};

}  // namespace rubble::scene
