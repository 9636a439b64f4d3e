#include "engine/compiler/digest.h"

#include <cinttypes>
#include <cstdio>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace kiln::compiler {

std::string digest_of(std::string_view bytes) {
  char text[kDigestLength + 1];
  std::snprintf(text, sizeof text, "%016" PRIx64, XXH3_64bits(bytes.data(), bytes.size()));
  return text;
}

}  // namespace kiln::compiler
