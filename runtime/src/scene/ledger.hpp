// The physics side's record of what the game calls things, and of what it has been told.
#pragma once

#include <array>
#include <map>
#include <set>

#include "scene/messages.hpp"
#include "solver/tracker.hpp"

namespace rubble::scene {

class Ledger final : public Handles {
 public:
  explicit Ledger(World& world) : world_(world), tracker_(world) {}

  BodyId operator[](BodyId body) const override { return handle_of(body); }
  DestructibleId operator[](DestructibleId id) const override { return handle_of(id); }
  FieldId operator[](FieldId field) const override { return handle_of(field); }
  JointId operator[](JointId joint) const override { return handle_of(joint); }
  Character* operator[](CharacterId character) override;
  BodyOrPiece operator[](BodyOrPiece what) const;

  /// Gives a name to what was just made. A character or a hook has its name for a handle.
  void enter(Proxy name, Proxy handle, const ProxyOptions& options);
  void enter(CharacterId name, Character character, const ProxyOptions& options);
  /// For what was never made, and for a character or a hook.
  void leave(Proxy name);
  void set_options(Proxy name, const ProxyOptions& options);

  /// Call it after changing or removing something, with its handle.
  void notice(Proxy handle);
  /// Calls `change`, which may give the character other bodies or move them.
  void watch(CharacterId character, const std::function<void()>& change);
  /// Calls `change`, which may do anything.
  void watch(const std::function<void()>& change);
  /// Its bones that have no body may move in the next step.
  void expect_motion(CharacterId character) { animated_.insert(character); }
  Result<void> step(float dt);

  /// All that has changed since the last call.
  std::vector<Update> take();

 private:
  struct Link {
    Proxy name;
    ProxyOptions options{};
    CharacterBone bone{};
    std::vector<std::optional<Move>> told{};  ///< For each part.
    std::vector<uint8_t> told_bonds{};
  };

  template <class Name>
  Name handle_of(Name name) const {
    const Proxy* handle = find_in(handles_, name);
    return handle ? std::get<Name>(*handle) : name;
  }
  Proxy name_of(const Proxy& handle) const;
  void rename(Events& events) const;

  void unlink(Proxy handle);
  void link_bones(CharacterId character);
  bool is_bodiless(const Character& character) const;
  void drop_bodiless();
  /// Passes on the tracker's reforms.
  void follow();
  void tell(Link& link, const Move& move);
  void tell_parts();
  void tell_bones(CharacterId character);
  void tell_bonds(DestructibleId handle);
  void tell_fields_and_joints();
  /// Ends the update that is being written.
  void close(bool stepped);

  World& world_;
  Tracker tracker_;
  ProxyMap<Proxy> handles_;  // By names, where the two differ.
  ProxyMap<Link> links_;     // By handles.
  /// The names, by handles, of what left since the last step and before that: events mention them.
  std::array<ProxyMap<Proxy>, 2> departed_;
  std::map<CharacterId, Character> characters_;
  std::set<Proxy> fields_and_joints_;  // Handles. These go without an event.
  std::set<DestructibleId> bonded_;    // The handles of those whose bonds are wanted.

  std::set<CharacterId> jumped_, animated_;
  bool doubtful_ = false;  // Something was done since the last update.
  Update open_;
  std::vector<Update> closed_;
};

}  // namespace rubble::scene
