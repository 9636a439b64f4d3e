#include "engine/base/checksum.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace kiln {

struct Checksum::State : XXH3_state_t {};

Checksum::Checksum() : state_(std::make_unique<State>()) { XXH3_64bits_reset(state_.get()); }

Checksum::~Checksum() = default;

Checksum& Checksum::add(std::span<const std::byte> bytes) {
  if (!bytes.empty()) XXH3_64bits_update(state_.get(), bytes.data(), bytes.size());
  return *this;
}

uint64_t Checksum::value() const { return XXH3_64bits_digest(state_.get()); }

}  // namespace kiln
