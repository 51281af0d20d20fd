// Wood, pulled apart by a static solver that belongs to this test.
#include <numeric>

#include "blocks.hpp"
#include "breaking/fabric.hpp"
#include "collection/scale.hpp"
#include "stage.hpp"

#if __has_include(<rubble/fracture.hpp>)
#include <rubble/fracture.hpp>
#endif

namespace rubble::test::grain_test {
namespace {

using breaking::Fabric;

TEST_CASE("the grain runs the longest way, or as given, and follows scale and mirroring") {
  const Collection plank = boxes(even_cuts({1, 3, 0.5f}, {2, 3, 2}));
  const auto check_along = [](const Collection& collection, const DestructibleOptions& options,
                              int axis) {
    const Fabric fabric(must(scaled(collection, options.scale)), options);
    for (size_t bond = 0; bond < fabric.seams.size(); ++bond)
      CHECK(fabric.seams[bond].tension ==
            Approx(collection.bonds()[bond].normal[axis] == 1 ? 82e6 : 2.3e6));
  };
  Material wood = materials::wood;
  check_along(plank, {.material = wood}, 1);
  check_along(plank, {.material = wood, .scale = {-5, 1, 1}}, 0);
  wood.grain.direction = {0, 0, 2};
  check_along(plank, {.material = wood, .scale = {-5, 1, 1}}, 2);

  // Stretched, a slanting grain lies at a cosine of 3/5 to the face.
  const Collection pair = boxes(even_cuts({2, 1, 1}, {2, 1, 1}));
  wood.grain.direction = {1, 1, 0};
  const DestructibleOptions options{.material = wood, .scale = {-3, 4, 1}};
  CHECK(Fabric(must(scaled(pair, options.scale)), options).seams[0].tension == Approx(0.6 * 82e6));
}

TEST_CASE("each zone of wood has a grain of its own") {
  // A post, and a rail that leaves its top.
  const Collection frame = boxes(even_cuts({3, 3, 1}, {3, 3, 1}));
  const Fabric fabric(frame, {.zones = {{.pieces = {0, 3, 6}, .material = materials::wood},
                                        {.pieces = {7, 8}, .material = materials::wood}}});
  const auto tension = [&](uint32_t a, uint32_t b) {
    const auto bond = std::ranges::find(frame.bonds(), std::array{a, b}, &Bond::pieces);
    return fabric.seams[size_t(bond - frame.bonds().begin())].tension;
  };
  CHECK(tension(0, 3) == Approx(82e6));
  CHECK(tension(7, 8) == Approx(82e6));
  CHECK(tension(6, 7) == Approx(2.3e6));
}

#if __has_include(<rubble/fracture.hpp>)
/// Grips both ends of a block and parts them, breaking the worst bonds one batch after another.
class TensileTest {
 public:
  TensileTest(const Collection& block, const Material& material, int axis)
      : block_(block), seams_(Fabric(block, {.material = material}).seams), axis_(axis) {}

  /// The greatest stress that the block bears; Pa.
  double strength() {
    const Vec3 size = block_.bounds().size();
    Field u(2 * block_.pieces().size());
    for (size_t piece = 0; piece < block_.pieces().size(); ++piece) {
      const float place = block_.pieces()[piece].center[axis_] / size[axis_];
      u[2 * piece][axis_] = place;
      gripped_.push_back(std::abs(place) > 0.35f);
    }
    double peak = 0;
    for (int batch = 0; batch < 60; ++batch) {
      relax(u);
      const Field forces = times_stiffness(u);
      double pull = 0;
      for (size_t piece = 0; piece < gripped_.size(); ++piece)
        if (gripped_[piece] && u[2 * piece][axis_] > 0) pull += forces[2 * piece][axis_];
      std::vector<double> loads;
      for (size_t bond = 0; bond < seams_.size(); ++bond) loads.push_back(load_of(bond, u));
      const double worst = *std::max_element(loads.begin(), loads.end());
      const double stress = pull / worst * size[axis_] / (size.x * size.y * size.z);
      if (!(stress > 0.3 * peak)) break;
      peak = std::max(peak, stress);
      for (size_t bond = 0; bond < seams_.size(); ++bond)
        if (loads[bond] > 0.85 * worst) seams_[bond].stiffness = 0;
    }
    return peak;
  }

 private:
  using Field = std::vector<Vec3d>;  // For each piece, a shift and a turn.

  Vec3d arm(const Bond& bond, int end) const {
    return Vec3d(bond.center - block_.pieces()[bond.pieces[end]].center);
  }
  std::pair<Vec3d, Vec3d> strain(const Bond& bond, const Field& u) const {
    const size_t a = 2 * size_t(bond.pieces[0]), b = 2 * size_t(bond.pieces[1]);
    return {u[b] + cross(u[b + 1], arm(bond, 1)) - u[a] - cross(u[a + 1], arm(bond, 0)),
            u[b + 1] - u[a + 1]};
  }
  double load_of(size_t index, const Field& u) const {
    const Bond& bond = block_.bonds()[index];
    if (gripped_[bond.pieces[0]] && gripped_[bond.pieces[1]]) return 0;
    const auto [shift, turn] = strain(bond, u);
    const Vec3d normal(bond.normal), tilt = cross(normal, turn);
    const double opening = dot(shift, normal),
                 bending = std::sqrt(std::max(3 * dot(tilt, Mat3d(bond.spread) * tilt), 0.0)),
                 slip = length(shift - normal * opening) +
                        std::abs(dot(turn, normal)) * std::sqrt(2 * trace(bond.spread));
    const Fabric::Seam& seam = seams_[index];
    return seam.stiffness / bond.area *
           std::max({(opening + bending) / seam.tension, (bending - opening) / seam.compression,
                     slip / seam.shear});
  }
  Field times_stiffness(const Field& u) const {
    Field forces(u.size());
    for (size_t index = 0; index < seams_.size(); ++index) {
      const Bond& bond = block_.bonds()[index];
      const auto [shift, turn] = strain(bond, u);
      const Vec3d moment = turn * trace(bond.spread) - Mat3d(bond.spread) * turn;
      for (const int end : {0, 1}) {
        const double stiffness = (2.0 * end - 1) * seams_[index].stiffness;
        forces[2 * size_t(bond.pieces[end])] += shift * stiffness;
        forces[2 * size_t(bond.pieces[end]) + 1] +=
            (moment + cross(arm(bond, end), shift)) * stiffness;
      }
    }
    return forces;
  }
  /// By conjugate gradients.
  void relax(Field& u) const {
    std::vector<double> diagonal(u.size(), 1);
    for (size_t index = 0; index < seams_.size(); ++index) {
      for (const int end : {0, 1}) {
        const Bond& bond = block_.bonds()[index];
        diagonal[2 * size_t(bond.pieces[end])] += seams_[index].stiffness;
        diagonal[2 * size_t(bond.pieces[end]) + 1] +=
            seams_[index].stiffness * length_squared(arm(bond, end));
      }
    }
    Field residual = times_stiffness(u), way(u.size());
    const auto scaled = [&](size_t i) {
      return gripped_[i / 2] ? Vec3d{} : residual[i] / diagonal[i];
    };
    double last = 1;
    for (int iteration = 0; iteration < 300; ++iteration) {
      double error = 0, curvature = 0;
      for (size_t i = 0; i < u.size(); ++i) error += dot(residual[i], scaled(i));
      if (error < 1) return;
      for (size_t i = 0; i < u.size(); ++i) way[i] = way[i] * (error / last) - scaled(i);
      const Field change = times_stiffness(way);
      for (size_t i = 0; i < u.size(); ++i) curvature += dot(way[i], change[i]);
      for (size_t i = 0; i < u.size(); ++i) {
        u[i] += way[i] * (error / curvature);
        residual[i] += change[i] * (error / curvature);
      }
      last = error;
    }
  }

  Collection block_;
  std::vector<Fabric::Seam> seams_;
  int axis_;
  std::vector<bool> gripped_;
};

TEST_CASE("Voronoi wood is strong along its grain and splits easily across it") {
  const uint32_t pieces = GENERATE(100u, 400u);
  const Collection block =
      must(fracture(must(to_mesh(Box{{1.5f, 1, 0.6f}})), {.pieces = pieces, .seed = pieces}));
  const double along = TensileTest(block, materials::wood, 0).strength(),
               across = TensileTest(block, materials::wood, 1).strength(),
               concrete = TensileTest(block, materials::concrete, 0).strength();
  INFO(pieces << " pieces: " << along << " along, " << across << " across, " << concrete);
  CHECK(concrete == Approx(3e6).epsilon(0.2));
  CHECK(along > 10 * across);
  CHECK(along < 82e6);
  CHECK(across > 2.3e6 / 2);
  CHECK(across < 2.3e6 * 2);
}
#endif

}  // namespace
}  // namespace rubble::test::grain_test
