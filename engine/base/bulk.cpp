#include "engine/base/bulk.h"

#include <sys/mman.h>

namespace kiln {

void prefer_huge_pages(void* block, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  // It is only advice, so a refusal is no failure.
  if (std::align(kHugePage, 2 * kHugePage, block, bytes) != nullptr)
    madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

}  // namespace kiln
