#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace kiln::compiler {

inline constexpr size_t kDigestLength = 16;

// A hash in hexadecimal digits, the same in every release.
std::string digest_of(std::string_view bytes);

}  // namespace kiln::compiler
