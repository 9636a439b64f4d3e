#pragma once

// The system's calls behind shared_memory.h.

#include <cstddef>
#include <memory>

#include "engine/base/descriptor.h"

namespace kiln {

// Empty memory that another process can map, for a SharedPool. Throws Error.
Descriptor make_shared_file();

namespace mapping {

size_t page_bytes();
// A mapping starts at a multiple of this, which suits every system.
constexpr size_t kStartAlignment = size_t{64} << 10;

// How many forks lie between this process and the first to ask.
unsigned fork_depth();

// False or null when the system refuses.
bool grow(const Descriptor& file, size_t size);
enum class Access { Read, Write };
std::shared_ptr<std::byte> map(const Descriptor& file, size_t start, size_t size, Access access);

// Of whole pages in a mapping. They are claimed before they are written.
bool claim(std::byte* pages, size_t size);
void populate(std::byte* pages, size_t size);  // Quicker than a fault for each page.
void discard(std::byte* pages, size_t size);

}  // namespace mapping
}  // namespace kiln
