#include "pieces/bonds.hpp"

namespace rubble::cutting {
namespace {

struct Contact {
  std::array<uint32_t, 2> pieces;
  const Moments* moments;
  Vec3d normal;
};

Bond bond_of(std::span<const Contact> contacts) {
  const Vec3d origin = contacts[0].moments->center;
  double area = 0;
  Vec3d offset, normal;
  Mat3d spread;
  for (const Contact& contact : contacts) {
    const Moments& face = *contact.moments;
    area += face.area;
    offset += (face.center - origin) * face.area;
    normal += contact.normal * face.area;
    spread += (face.spread + Mat3d::outer(face.center - origin, face.center - origin)) * face.area;
  }
  offset = offset / area;
  spread = spread * (1 / area) - Mat3d::outer(offset, offset);
  return {contacts[0].pieces, float(area), Vec3(origin + offset),
          Vec3(length(normal) > 1e-6 * area ? normalized(normal) : contacts[0].normal),
          Mat3(spread)};
}

}  // namespace

std::vector<Bond> make_bonds(const Cut& cut, const Shells& shells, const Grouping& grouping) {
  const Patches patches(cut);
  std::vector<Bond> bonds;
  bonds.reserve(cut.caps.size());
  std::vector<Contact> contacts;
  for (uint32_t piece = 0; piece < grouping.shells.size(); ++piece) {
    contacts.clear();
    for (const uint32_t shell : grouping.shells[piece]) {
      for (const uint32_t patch : shells.patches[shell]) {
        if (!patches.is_cap(patch)) continue;
        const uint32_t other = grouping.of_shell[shells.of_patch[patches.other_side(patch)]];
        const Cut::Cap& cap = patches.cap(patch);
        if (other > piece && cap.moments.is_wider_than(cut.tolerance))
          contacts.push_back(
              {{piece, other}, &cap.moments, patches.side(patch) ? -cap.normal : cap.normal});
      }
    }
    // The moments are all in one array, so their addresses are in the order of the caps.
    std::sort(contacts.begin(), contacts.end(), [](const Contact& a, const Contact& b) {
      return std::pair(a.pieces[1], a.moments) < std::pair(b.pieces[1], b.moments);
    });
    for (size_t begin = 0, end = 0; begin < contacts.size(); begin = end) {
      while (end < contacts.size() && contacts[end].pieces == contacts[begin].pieces) ++end;
      bonds.push_back(bond_of(std::span(contacts).subspan(begin, end - begin)));
    }
  }
  return bonds;
}

}  // namespace rubble::cutting
