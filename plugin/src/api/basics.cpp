// The C interface's versions, errors, texts and name hashes.

#include <array>
#include <cstdio>
#include <span>

#include "engine/base/name_hash.h"
#include "plugin/src/api/boundary.h"
#include "plugin/src/version.h"

namespace kiln::api {
namespace {

// Of fixed size, so that running out of memory can be reported.
thread_local std::array<char, 4096> last_error;

}  // namespace

kiln_status status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::InvalidArgument: return KILN_ERROR_INVALID_ARGUMENT;
    case ErrorKind::File: return KILN_ERROR_FILE;
    case ErrorKind::Device: return KILN_ERROR_DEVICE;
    case ErrorKind::OutOfMemory: return KILN_ERROR_OUT_OF_MEMORY;
    case ErrorKind::Cancelled: return KILN_ERROR_CANCELLED;
    case ErrorKind::Worker: return KILN_ERROR_WORKER;
    case ErrorKind::Internal: break;
  }
  return KILN_ERROR_INTERNAL;
}

kiln_status set_last_error(const Error& error) noexcept {
  (void)std::snprintf(last_error.data(), last_error.size(), "%s", error.what());
  return status_of(error.kind());
}

char* new_text(const std::string& text) {
  char* copy = new char[text.size() + 1];
  std::memcpy(copy, text.c_str(), text.size() + 1);
  return copy;
}

size_t checked_size(const void* given, size_t known_size, const char* name) {
  constexpr size_t kLargestStruct = 4096;
  size_t size = 0;
  std::memcpy(&size, given, sizeof size);
  if (size < sizeof size || size > kLargestStruct) {
    throw Error(ErrorKind::InvalidArgument,
                std::string(name) + " has no valid struct_size: call its init function first");
  }
  if (size <= known_size) return size;
  const std::span unknown(static_cast<const char*>(given) + known_size, size - known_size);
  if (std::ranges::any_of(unknown, [](char byte) { return byte != 0; })) {
    throw Error(ErrorKind::InvalidArgument,
                std::string(name) + " sets a member that needs a newer Kiln than " + version());
  }
  return known_size;
}

}  // namespace kiln::api

uint32_t kiln_api_version() { return KILN_API_VERSION; }

const char* kiln_version() { return kiln::version(); }

uint32_t kiln_cryptomatte_id(const char* name) {
  return name == nullptr ? 0 : kiln::name_hash(name);
}

uint32_t kiln_cryptomatte_key(const char* layer) {
  return layer == nullptr ? 0 : kiln::murmur_hash(layer) >> 4;
}

const char* kiln_last_error() { return kiln::api::last_error.data(); }

void kiln_text_free(char* text) { delete[] text; }
