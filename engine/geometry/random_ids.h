#pragma once

// The hashes behind the random values that Cycles gives to objects, curves, points and islands.

#include <array>
#include <bit>
#include <cstdint>
#include <string>

namespace kiln::geometry {

// The final mix of Jenkins' lookup3 on a key of `words` words, of which all but the first are 0.
constexpr uint32_t hash_of(uint32_t key, uint32_t words) {
  const uint32_t start = 0xDEADBEEF + 4 * words + 13;
  std::array<uint32_t, 3> state = {start + key, start, start};
  size_t turn = 2;
  for (const int rotation : {14, 11, 25, 16, 4, 14, 24}) {
    const uint32_t previous = state[(turn + 2) % 3];
    state[turn] = (state[turn] ^ previous) - std::rotl(previous, rotation);
    turn = (turn + 1) % 3;
  }
  return state[2];
}

constexpr float as_random(uint32_t id) { return float(id) * 0x1p-32f; }

inline uint32_t random_id_of(const std::string& name) {
  uint32_t hash = 0;
  for (const char letter : name)
    hash = hash * 37 + static_cast<uint8_t>(letter);  // Blender is built with unsigned chars.
  return hash_of(hash, 2);
}

}  // namespace kiln::geometry
