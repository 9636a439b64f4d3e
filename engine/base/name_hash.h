#pragma once

#include <cstdint>
#include <string_view>

namespace kiln {

// A name's Cryptomatte id: its 32-bit MurmurHash3, changed where needed to be a normal float.
uint32_t name_hash(std::string_view name);

}  // namespace kiln
