#pragma once

// What every function of the C interface does: check, copy, and never throw.

#include <algorithm>
#include <cstring>
#include <string>

#include "engine/scene/record.h"
#include "kiln/kiln.h"
#include "plugin/src/failure.h"

namespace kiln::api {

kiln_status status_of(ErrorKind kind);
kiln_status remember(const Error& error) noexcept;  // For kiln_last_error().
char* new_text(const std::string& text);            // For kiln_text_free().

template <typename Body>
kiln_status guarded(const Body& body) {
  try {
    body();
    return KILN_OK;
  } catch (const std::exception&) {
    return remember(plugin::current_error());
  }
}

template <typename T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(ErrorKind::InvalidArgument, std::string(name) + " is NULL");
  return *pointer;
}

inline std::string text_of(const char* text) { return text == nullptr ? "" : text; }

// Throws unless a struct that starts with its size was initialised, and sets no member past
// `known_size`. Returns how much of it this release knows.
size_t checked_size(const void* given, size_t known_size, const char* name);

// A host's struct in this release's size. Members that the host's release lacks get the defaults.
template <typename C>
C complete(const C* given, void (&init)(C*, size_t), const char* name) {
  C result;
  init(&result, sizeof result);
  std::memcpy(&result, given, checked_size(&required(given, name), sizeof(C), name));
  return result;
}

// Writes as much of `value` as a host's struct of `size` bytes has room for.
template <typename C>
void give(C value, C* destination, size_t size) {
  if (destination == nullptr || size < sizeof value.struct_size) return;
  value.struct_size = size;
  std::memset(destination, 0, size);
  std::memcpy(destination, &value, std::min(size, sizeof value));
}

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

// Copies each field of record `T` that both structs have, except arrays and lists.
template <scene::Record T, typename From, typename To>
void copy_fields(const From& from, To& to) {
  scene::Fields<T>::each([&](const char* /*name*/, auto member, auto... /*range*/) {
    using Value = std::remove_cvref_t<decltype(member(std::declval<T&>()))>;
    if constexpr (requires { member(from), member(to); } && !scene::kIsArray<Value> &&
                  !scene::kIsVector<Value>) {
      convert(member(from), member(to));
    }
  });
}

template <scene::Record T, typename C>
T from_c(const C& given) {
  T result;
  copy_fields<T>(given, result);
  return result;
}

template <typename C>
C zeroed() {
  C result{};
  result.struct_size = sizeof result;
  return result;
}

template <typename C, scene::Record T>
C to_c(const T& record) {
  C result = zeroed<C>();
  copy_fields<T>(record, result);
  return result;
}

template <scene::Record T, typename C>
void give_defaults(C* destination, size_t size) {
  static const T& defaults = *new T;  // Its text must last.
  give(to_c<C>(defaults), destination, size);
}

}  // namespace kiln::api
