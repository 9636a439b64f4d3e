#include "engine/base/name_hash.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace kiln {

uint32_t murmur_hash(std::string_view name) {
  uint32_t hash = 0;
  for (size_t at = 0; at < name.size(); at += 4) {
    const size_t bytes = std::min<size_t>(4, name.size() - at);
    uint32_t word = 0;
    std::memcpy(&word, name.data() + at, bytes);
    hash ^= std::rotl(word * 0xCC9E2D51U, 15) * 0x1B873593U;
    if (bytes == 4) hash = std::rotl(hash, 13) * 5 + 0xE6546B64U;
  }
  hash ^= uint32_t(name.size());
  hash = (hash ^ hash >> 16) * 0x85EBCA6BU;
  hash = (hash ^ hash >> 13) * 0xC2B2AE35U;
  return hash ^ hash >> 16;
}

uint32_t name_hash(std::string_view name) {
  const uint32_t hash = murmur_hash(name);
  const uint32_t exponent = std::clamp(hash >> 23 & 255, 1U, 254U);
  return (hash & ~(255U << 23)) | exponent << 23;
}

}  // namespace kiln
