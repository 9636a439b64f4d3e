#pragma once

// What every function of the C interface does: check, copy, and never throw.

#include <algorithm>
#include <cstring>
#include <string>

#include "kiln/kiln.h"
#include "plugin/src/api/structs.h"
#include "plugin/src/failure.h"

namespace kiln::api {

kiln_status status_of(ErrorKind kind);
kiln_status set_last_error(const Error& error) noexcept;  // For kiln_last_error().
char* new_text(const std::string& text);                  // For kiln_text_free().

template <typename Body>
kiln_status guarded(const Body& body) {
  try {
    body();
    return KILN_OK;
  } catch (const std::exception&) {
    return set_last_error(plugin::current_error());
  }
}

template <typename T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw Error(ErrorKind::InvalidArgument, std::string(name) + " is NULL");
  return *pointer;
}

// Throws unless a struct that starts with its size was initialised, and sets no member past
// `known_size`. Returns how much of it this release knows.
size_t checked_size(const void* given, size_t known_size, const char* name);

// A host's struct in this release's size. Members that the host's release lacks get the defaults.
template <typename C>
C copy_in(const C* given, const char* name) {
  C result = kDefaults<C>;
  std::memcpy(&result, given, checked_size(&required(given, name), sizeof(C), name));
  return result;
}

// Writes as much of `value` as a host's struct of `size` bytes has room for.
template <typename C>
void copy_out(C value, C* destination, size_t size) {
  if (destination == nullptr || size < sizeof value.struct_size) return;
  value.struct_size = size;
  std::memset(destination, 0, size);
  std::memcpy(destination, &value, std::min(size, sizeof value));
}

}  // namespace kiln::api
