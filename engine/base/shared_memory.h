#pragma once

// Bulk data that another process reads in place. One descriptor holds all of it, and a few large
// mappings, because a scene has more arrays than a process may have of either.

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>

#include "engine/base/array.h"
#include "engine/base/mapping.h"

namespace kiln {

// Less than this is not worth pages of its own.
constexpr size_t kSmallestSharedBytes = size_t{16} << 10;
// Less than this is cheaper to copy than to share, even in a block that holds many arrays.
constexpr size_t kSmallestPackedBytes = 256;

struct SharedPlace {
  uint64_t segment_start = 0;  // In the pool's file.
  uint64_t segment_size = 0;
  uint64_t offset = 0;  // In the segment.
};

// An array that is yet to be written.
template <typename T>
struct SharedRoom {
  std::span<T> elements;
  std::shared_ptr<std::byte> owner;

  Array<T> finish() && { return {elements, std::move(owner)}; }
};

// Safe to use from many threads. Its blocks may outlive it.
class SharedPool {
 public:
  explicit SharedPool(Descriptor file = make_shared_file());

  int descriptor() const;

  // Uninitialised. Small blocks, and those that the system will not share, come from the heap.
  std::shared_ptr<std::byte> allocate(size_t size);
  // Uninitialised. Small arrays are packed into one block, which is the owner of them all.
  template <typename T>
  SharedRoom<T> room_for(size_t count) {
    auto [bytes, owner] = reserve(count * sizeof(T));
    return {{reinterpret_cast<T*>(bytes.data()), count}, std::move(owner)};
  }
  // Into such room, on all cores.
  Array<std::byte> copy(std::span<const std::byte> bytes);

  std::optional<SharedPlace> locate(const void* address) const;

 private:
  SharedRoom<std::byte> reserve(size_t size);
  SharedRoom<std::byte> pack(size_t size);

  struct State;
  std::shared_ptr<State> state_;
};

// The pool that holds this process's scenes.
SharedPool& scene_memory();

// Reads another process's pool.
class SharedView {
 public:
  explicit SharedView(Descriptor file) : file_(std::move(file)) {}

  int descriptor() const { return file_.number(); }

  // The result keeps its mapping alive, but not the other process's block.
  Array<std::byte> read(const SharedPlace& place, size_t size);

 private:
  Descriptor file_;
  std::map<uint64_t, std::shared_ptr<std::byte>> segments_;  // By start.
};

// Copies on all cores, which also spreads the cost of touching new pages.
void parallel_copy(std::span<const std::byte> from, std::byte* to);

}  // namespace kiln
