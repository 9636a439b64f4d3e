#include "engine/base/bulk.h"
#include "engine/base/error.h"
#include "engine/base/mapping.h"
#include "engine/base/windows/api.h"

namespace kiln {
namespace {

using namespace windows;

// A section cannot grow, so it is vast from the start. Only claimed pages count as memory.
constexpr size_t kSectionBytes = size_t{1} << 40;

}  // namespace

// Large pages need a privilege that users do not have.
void prefer_huge_pages(void* /*block*/, size_t /*bytes*/) {}

Descriptor make_shared_file() {
  Descriptor section =
      owned(CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE | SEC_RESERVE,
                               DWORD(kSectionBytes >> 32), 0, nullptr));
  if (!section)
    throw Error(ErrorKind::OutOfMemory, with_system_reason("Cannot make shared memory"));
  return section;
}

namespace mapping {

size_t page_bytes() { return 4096; }

unsigned fork_depth() { return 0; }

bool grow(const Descriptor& /*file*/, size_t size) { return size <= kSectionBytes; }

std::shared_ptr<std::byte> map(const Descriptor& file, size_t start, size_t size, Access access) {
  void* address =
      MapViewOfFile(handle_of(file), access == Access::Write ? FILE_MAP_WRITE : FILE_MAP_READ,
                    DWORD(start >> 32), DWORD(start), size);
  if (address == nullptr) return nullptr;
  return {static_cast<std::byte*>(address), [](std::byte* base) { UnmapViewOfFile(base); }};
}

bool claim(std::byte* pages, size_t size) {
  return VirtualAlloc(pages, size, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

void populate(std::byte* /*pages*/, size_t /*size*/) {}

// A section's pages stay committed, but need not be kept or written to the page file. Unlocking
// pages that are not locked takes them out of the working set.
void discard(std::byte* pages, size_t size) {
  VirtualAlloc(pages, size, MEM_RESET, PAGE_READWRITE);
  VirtualUnlock(pages, size);
}

}  // namespace mapping
}  // namespace kiln
