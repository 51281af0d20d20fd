// How calls, errors and structs cross between C and C++. Only here does the library throw, and
// every function of rubble.h catches.
#pragma once

#include <rubble.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <rubble/breaker.hpp>
#include <rubble/replication.hpp>
#include <rubble/world.hpp>
#include <string>
#include <tuple>
#include <type_traits>

namespace rubble::c_api {

struct Refusal {
  std::string message;
};

[[noreturn]] void refuse(const char* name, const char* fault);
/// The exception that is being handled, as an error.
rubble_error* caught() noexcept;

template <class Work>
rubble_error* guard(const Work& work) noexcept try {
  work();
  return nullptr;
} catch (...) {
  return caught();
}

template <class T>
T must(Result<T> result) {
  if (!result) throw Refusal{result.error().message};
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}

template <class T>
T& need(T* pointer, const char* name) {
  if (!pointer) refuse(name, "is null");
  return *pointer;
}
#define NEED(pointer) ::rubble::c_api::need(pointer, #pointer)

/// Gives the caller a new object, or null.
template <class Object, class Make>
rubble_error* create(Object** result, const Make& make) {
  return guard([&] {
    need(result, "the place for the result") = nullptr;
    *result = new Object{make()};
  });
}

template <class Rows>
const auto& row(const Rows& rows, size_t index, const char* name) {
  if (index >= rows.size()) refuse(name, "is out of range");
  return rows[index];
}

std::filesystem::path path_of(const char* path);

// ---- Small values

#define TWINS(C, Cpp)                                                  \
  inline Cpp cpp(const C& value) { return std::bit_cast<Cpp>(value); } \
  inline C c(const Cpp& value) { return std::bit_cast<C>(value); }     \
  inline const C* c(const Cpp* values) { return reinterpret_cast<const C*>(values); }

TWINS(rubble_vec2, Vec2)
TWINS(rubble_vec3, Vec3)
TWINS(rubble_quat, Quat)
TWINS(rubble_mat3, Mat3)
TWINS(rubble_transform, Transform)
TWINS(rubble_bounds, Bounds)
TWINS(rubble_color, Color)
TWINS(rubble_range, Range)
TWINS(rubble_body_id, BodyId)
TWINS(rubble_destructible_id, DestructibleId)
TWINS(rubble_field_id, FieldId)
TWINS(rubble_joint_id, JointId)
TWINS(rubble_body_or_piece, BodyOrPiece)
TWINS(rubble_filter, Filter)
TWINS(rubble_damping, Damping)
TWINS(rubble_limit, Limit)
TWINS(rubble_motor, Motor)
TWINS(rubble_hit, Hit)
TWINS(rubble_client_id, ClientId)
TWINS(rubble_cluster_id, ClusterId)
TWINS(rubble_movement, Breaker::Movement)

template <class Enum>
Enum choice(uint32_t value, Enum last, const char* name) {
  if (value > uint32_t(last)) refuse(name, "is unknown");
  return Enum(value);
}

inline Region cpp(const rubble_region& region) {
  return {choice(region.kind, Region::Kind::HalfSpace, "the region's kind"), cpp(region.pose),
          cpp(region.size), region.radius};
}
inline rubble_region c(const Region& region) {
  return {uint32_t(region.kind), c(region.pose), c(region.size), region.radius};
}
inline rubble_texture_slot c(const TextureSlot& slot) {
  return {slot.texture, slot.uv_set, uint32_t(slot.wrap_u), uint32_t(slot.wrap_v)};
}

template <class To, class From>
void assign(To& to, const From& from) {
  if constexpr (std::is_same_v<To, From>) {
    to = from;
  } else if constexpr (std::is_enum_v<From>) {
    to = uint32_t(from);
  } else if constexpr (requires { to = c(from); }) {
    to = c(from);
  } else {
    to = cpp(from);
  }
}

/// For a handle that the caller may not want.
template <class To, class From>
void offer(To* to, const From& from) {
  if (to) assign(*to, from);
}

// ---- Arrays

template <class T>
std::span<const T> span_of(const T* items, size_t count, const char* name) {
  if (count > 0 && !items) refuse(name, "is null");
  return {items, count};
}
#define SPAN(items, count) ::rubble::c_api::span_of(items, count, #items)

template <class To, class From>
std::vector<To> vector_of(std::span<const From> items) {
  std::vector<To> copy(items.size());
  for (size_t i = 0; i < items.size(); ++i) assign(copy[i], items[i]);
  return copy;
}

/// Points the caller at rows that the library keeps.
template <class T, class Rows>
void lend(const Rows& rows, const T** items, size_t* count) {
  NEED(count);
  assign(need(items, "the place for the array"), std::data(rows));
  *count = std::size(rows);
}

// ---- Structs that carry their size. A new member must begin at or after the old sizeof.

/// Members that have the same names in a C struct and a C++ one, as in MEMBERS(m.mass, m.size).
#define MEMBERS(...) [](auto& m) { return std::tie(__VA_ARGS__); }

template <class To, class From, class Members>
To convert(const From& from, Members members) {
  To to{};
  std::apply(
      [&](auto&... targets) {
        std::apply([&](const auto&... sources) { (assign(targets, sources), ...); }, members(from));
      },
      members(to));
  return to;
}

void check_size(size_t size, size_t known, const char* name);

template <class C>
C defaults();

/// Defines TYPE_init(), and begins the definition of the defaults that it gives.
#define DEFAULTS(C)                                                                           \
  template <>                                                                                 \
  C rubble::c_api::defaults<C>();                                                             \
  void C##_init(std::add_pointer_t<C> out, size_t size) { ::rubble::c_api::init(out, size); } \
  template <>                                                                                 \
  C rubble::c_api::defaults<C>()

template <class C>
void init(C* out, size_t size) {
  if (!out || size < sizeof out->struct_size) return;
  const C all = defaults<C>();
  std::memset(out, 0, size);
  std::memcpy(out, &all, std::min(size, sizeof all));
  out->struct_size = size;
}

/// With defaults for what a caller that was built for an older version does not know of.
template <class C>
C read(const C* given, const char* name) {
  C all = defaults<C>();
  if (!given) return all;
  check_size(given->struct_size, sizeof all, name);
  std::memcpy(&all, given, given->struct_size);
  return all;
}
#define READ(given) ::rubble::c_api::read(given, #given)

/// An array's stride is the caller's idea of the struct's size.
template <class C>
std::vector<C> read_all(const C* given, size_t count, const char* name) {
  std::vector<C> all;
  const auto* bytes = reinterpret_cast<const char*>(span_of(given, count, name).data());
  for (size_t i = 0; i < count; ++i)
    all.push_back(read(reinterpret_cast<const C*>(bytes + i * given->struct_size), name));
  return all;
}

template <class C>
void write(C* out, C all, const char* name) {
  all.struct_size = need(out, name).struct_size;
  check_size(all.struct_size, sizeof all, name);
  std::memcpy(out, &all, all.struct_size);
}
#define WRITE(out, ...) ::rubble::c_api::write(out, __VA_ARGS__, #out)
#define WRITE_MEMBERS(out, from, ...) \
  WRITE(out, convert<std::remove_pointer_t<decltype(out)>>(from, MEMBERS(__VA_ARGS__)))

}  // namespace rubble::c_api
