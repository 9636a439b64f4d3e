#pragma once

// Copies between the structs of kiln.h and their C++ counterparts, member by member.

#include <cstring>
#include <string>
#include <utility>

#include "engine/scene/items.h"
#include "engine/scene/record.h"
#include "kiln/kiln.h"

namespace kiln::api {

inline std::string text_of(const char* text) { return text == nullptr ? "" : text; }

// One member, in either direction. C's text points into the C++ string.
template <typename From, typename To>
void convert(const From& from, To& to) {
  if constexpr (std::is_same_v<To, std::string>) {
    to = text_of(from);
  } else if constexpr (std::is_same_v<From, std::string>) {
    to = from.c_str();
  } else if constexpr (std::is_scalar_v<To>) {
    to = static_cast<To>(from);
  } else {
    static_assert(sizeof from == sizeof to);
    std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  }
}

// Copies every member of `C` but its pointers and counts. It does not compile unless the other
// struct has each of them, under the same name.
template <scene::Record C, typename From, typename To>
void copy_members(const From& from, To& to) {
  scene::Fields<C>::each([&](const char* /*name*/, auto member, auto... /*range*/) {
    convert(member(from), member(to));
  });
}

template <typename T, typename C>
T from_c(const C& given) {
  T result;
  copy_members<C>(given, result);
  return result;
}

template <typename C>
C zeroed() {
  C result{};
  result.struct_size = sizeof result;
  return result;
}

template <typename C, typename T>
C to_c(const T& record) {
  C result = zeroed<C>();
  copy_members<C>(record, result);
  return result;
}

// A member that an initialiser cannot leave out.
template <typename T>
class Required {
 public:
  Required(T value) : value_(std::move(value)) {}  // NOLINT(google-explicit-constructor)
  T take() { return std::move(value_); }

 private:
  T value_;
};

// What the init function of `C` writes. The generated header specialises it.
template <typename C>
inline constexpr auto kDefaults = nullptr;

}  // namespace kiln::api

// For each struct, its field list and its defaults. For each item, such as a mesh, also MeshArrays
// and record_of(const kiln_mesh&, MeshArrays), which puts the two together.
#include "plugin/src/api/structs.generated.h"
