#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "engine/base/bulk.h"
#include "engine/base/error.h"
#include "engine/base/mapping.h"

namespace kiln {

void prefer_huge_pages(void* block, size_t bytes) {
  constexpr size_t kHugePage = size_t{2} << 20;
  // It is only advice, so a refusal is no failure.
  if (std::align(kHugePage, 2 * kHugePage, block, bytes) != nullptr)
    madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

Descriptor make_shared_file() {
  Descriptor file(memfd_create("kiln", MFD_CLOEXEC));
  if (!file) throw Error(ErrorKind::OutOfMemory, with_system_reason("Cannot make shared memory"));
  return file;
}

namespace mapping {

size_t page_bytes() {
  static const auto bytes = static_cast<size_t>(sysconf(_SC_PAGESIZE));
  return bytes;
}

// Unlike getpid() it takes no system call, and it is asked for every array.
unsigned fork_depth() {
  static unsigned depth = 0;
  [[maybe_unused]] static const int counting = pthread_atfork(nullptr, nullptr, [] { ++depth; });
  return depth;
}

bool grow(const Descriptor& file, size_t size) {
  rlimit limit{};  // Passing it would raise SIGXFSZ in the host.
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && size <= limit.rlim_cur &&
         ftruncate(file.number(), static_cast<off_t>(size)) == 0;
}

std::shared_ptr<std::byte> map(const Descriptor& file, size_t start, size_t size, Access access) {
  void* address = mmap(nullptr, size, access == Access::Write ? PROT_READ | PROT_WRITE : PROT_READ,
                       MAP_SHARED, file.number(), static_cast<off_t>(start));
  if (address == MAP_FAILED) return nullptr;
  return {static_cast<std::byte*>(address), [size](std::byte* base) { munmap(base, size); }};
}

bool claim(std::byte* /*pages*/, size_t /*size*/) { return true; }

void populate(std::byte* pages, size_t size) {
  constexpr int kPopulateWrite = 23;     // MADV_POPULATE_WRITE, which the oldest headers lack.
  madvise(pages, size, kPopulateWrite);  // Kernels before 5.14 refuse, which does no harm.
}

void discard(std::byte* pages, size_t size) { madvise(pages, size, MADV_REMOVE); }

}  // namespace mapping
}  // namespace kiln
