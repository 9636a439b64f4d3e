#pragma once

#include <cstdint>
#include <string_view>

namespace kiln {

// The 32-bit MurmurHash3. Its first digits are the key of a Cryptomatte layer's metadata.
uint32_t murmur_hash(std::string_view name);

// A name's Cryptomatte id: that hash, changed where needed to be a normal float.
uint32_t name_hash(std::string_view name);

}  // namespace kiln
