#pragma once

// A record is a struct whose fields are listed once, by name. The list drives its encoding and its
// range checks. Those of a scene's items are generated; see fields.h.

#include <cstddef>
#include <limits>
#include <type_traits>
#include <vector>

#include "engine/base/array.h"

namespace kiln::scene {

// Inclusive. An enumeration's is given by its last value.
struct Range {
  constexpr Range(double from, double to) : low(from), high(to) {}
  template <typename Enum>
    requires std::is_enum_v<Enum>
  constexpr explicit Range(Enum last)
      : low(0), high(static_cast<std::underlying_type_t<Enum>>(last)) {}

  double low;
  double high;
};

constexpr double kAny = std::numeric_limits<double>::infinity();

// Specialised by KILN_RECORD. Fields<T>::each(visit) calls visit(name, member[, range]) for each
// field, where member(object) is a reference to it.
template <typename T>
struct Fields;

template <typename T>
concept Record = requires { sizeof(Fields<T>); };

#define KILN_RECORD(Type)                     \
  template <>                                 \
  struct Fields<Type> {                       \
    static constexpr void each(auto&& visit); \
  };                                          \
  constexpr void Fields<Type>::each([[maybe_unused]] auto&& visit)

#define KILN_FIELD(name, ...)                                \
  visit(#name, [](auto& object) -> decltype((object.name)) { \
    return object.name;                                      \
  } __VA_OPT__(, Range(__VA_ARGS__)))

template <typename T>
inline constexpr bool kIsArray = false;
template <typename T>
inline constexpr bool kIsArray<Array<T>> = true;

template <typename T>
inline constexpr bool kIsVector = false;
template <typename T>
inline constexpr bool kIsVector<std::vector<T>> = true;

namespace detail {

struct AnyMember {
  template <typename T>
  operator T() const;
};

template <typename T, typename... Members>
constexpr size_t member_count() {
  if constexpr (requires { T{Members{}..., AnyMember{}}; }) {
    return member_count<T, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

}  // namespace detail

template <Record T>
constexpr bool lists_every_member() {
  size_t listed = 0;
  Fields<T>::each([&](auto...) { ++listed; });
  return listed == detail::member_count<T>();
}

}  // namespace kiln::scene
