// Works out, over as many steps as it takes, whether a cluster bears its loads.
#pragma once

#include <optional>

#include "standing/equilibrium.hpp"
#include "standing/structure.hpp"

namespace rubble::standing {

class Analysis {
 public:
  Analysis() = default;
  /// It starts from what an `earlier` one of the same body found, if there is one.
  Analysis(const clusters::Destructible& owner, uint32_t body, const clusters::Cluster& cluster,
           const Loading& loading, const Analysis* earlier);

  /// Does the next part. The cluster may have changed: only damage is read from `owner`.
  Work advance(const clusters::Destructible& owner);
  bool is_done() const { return stage_ == Stage::Done; }
  Work size() const { return Work(structure_.links.size() + structure_.pieces.size()); }

  // Once it is done.
  std::span<const uint32_t> failures() const { return failures_; }
  float worst_load() const { return worst_load_; }
  /// By bond.
  std::vector<BondStress> stresses() const;

  void transfer(auto& archive) {
    archive(structure_, guess_, solver_, stage_, check_, reseatings_, openings_, worst_load_,
            failures_);
  }
  /// After loading. Cutting only adds to an asset, so a later one serves.
  void set_asset(std::shared_ptr<const clusters::Asset> asset) {
    structure_.asset = std::move(asset);
  }

 private:
  enum class Stage : uint8_t { Assemble, Solve, Done };

  std::span<const Screw> motions() const { return solver_ ? solver_->motions() : guess_; }
  Work judge(const clusters::Destructible& owner);
  /// Lifts the supports that pull and lowers those that are sunk into, if it matters.
  bool reseat_supports();

  Structure structure_;
  std::vector<Screw> guess_;
  std::optional<Equilibrium> solver_;
  Stage stage_ = Stage::Assemble;
  size_t check_ = 0;  // The next look at the stresses.
  int reseatings_ = 0, openings_ = 0;
  float worst_load_ = 0;
  std::vector<uint32_t> failures_;
};

}  // namespace rubble::standing
