#include "engine/base/shared_memory.h"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/tasks.h"

namespace kiln {
namespace {

constexpr size_t kFirstSegmentBytes = size_t{64} << 20;
// The last array to live keeps its whole block, so these stay small.
constexpr size_t kPackBytes = size_t{256} << 10;
constexpr size_t kPackAlignment = 16;

using mapping::fork_depth;

size_t rounded_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

struct Segment {
  size_t start;
  size_t size;
  std::shared_ptr<std::byte> base;
  std::map<size_t, size_t> gaps;  // Offset to length; no two touch.

  // The last gap is the large one, so searching backwards usually ends at once.
  std::byte* take(size_t length) {
    const auto gap = std::find_if(gaps.rbegin(), gaps.rend(),
                                  [&](const auto& entry) { return entry.second >= length; });
    if (gap == gaps.rend()) return nullptr;
    const auto [offset, room] = *gap;
    gaps.erase(offset);
    if (room > length) gaps.emplace(offset + length, room - length);
    return base.get() + offset;
  }

  void give_back(size_t offset, size_t length) {
    if (const auto after = gaps.find(offset + length); after != gaps.end()) {
      length += after->second;
      gaps.erase(after);
    }
    const auto gap = gaps.emplace(offset, length).first;
    if (gap == gaps.begin()) return;
    if (const auto before = std::prev(gap); before->first + before->second == offset) {
      before->second += length;
      gaps.erase(gap);
    }
  }
};

}  // namespace

struct SharedPool::State {
  Descriptor file;
  // A host that forks shares the file with its child, which must then leave it alone.
  unsigned owner = fork_depth();
  std::mutex mutex;
  std::vector<Segment> segments;

  std::mutex pack_mutex;
  std::weak_ptr<std::byte> pack;  // The block that small arrays now go to.
  size_t packed_bytes = 0;

  std::byte* take(size_t length) {
    const std::lock_guard lock(mutex);
    for (Segment& segment : segments) {
      if (std::byte* block = segment.take(length)) return block;
    }
    const size_t start = segments.empty() ? 0 : segments.back().start + segments.back().size;
    const size_t size =
        rounded_up(std::max({length, start, kFirstSegmentBytes}), mapping::kStartAlignment);
    if (!mapping::grow(file, start + size)) return nullptr;
    std::shared_ptr<std::byte> base = mapping::map(file, start, size, mapping::Access::Write);
    if (!base) return nullptr;
    segments.push_back({start, size, std::move(base), {{0, size}}});
    return segments.back().take(length);
  }

  Segment* segment_of(const void* address) {
    const auto found = std::ranges::find_if(segments, [&](const Segment& segment) {
      const auto base = reinterpret_cast<uintptr_t>(segment.base.get());
      return reinterpret_cast<uintptr_t>(address) - base < segment.size;
    });
    return found == segments.end() ? nullptr : &*found;
  }

  void give_back(std::byte* block, size_t length) {
    if (fork_depth() != owner) return;
    mapping::discard(block, length);
    const std::lock_guard lock(mutex);
    if (Segment* segment = segment_of(block)) {
      segment->give_back(block - segment->base.get(), length);
    }
  }
};

SharedPool::SharedPool(Descriptor file) : state_(std::make_shared<State>()) {
  state_->file = std::move(file);
}

int SharedPool::descriptor() const { return state_->file.number(); }

std::shared_ptr<std::byte> SharedPool::allocate(size_t size) {
  if (size >= kSmallestSharedBytes && fork_depth() == state_->owner) {
    const size_t length = rounded_up(size, mapping::page_bytes());
    std::byte* block = state_->take(length);
    if (block != nullptr && !mapping::claim(block, length))
      state_->give_back(std::exchange(block, nullptr), length);
    if (block != nullptr) {
      // A weak pointer to the block keeps this function, which must not keep the pool.
      return {block, [state = state_, length](std::byte* done) mutable {
                std::exchange(state, nullptr)->give_back(done, length);
              }};
    }
  }
  return {new std::byte[size], [](const std::byte* done) { delete[] done; }};
}

Array<std::byte> SharedPool::copy(std::span<const std::byte> bytes) {
  SharedRoom<std::byte> room = reserve(bytes.size());
  parallel_copy(bytes, room.elements.data());
  return std::move(room).finish();
}

SharedRoom<std::byte> SharedPool::reserve(size_t size) {
  if (size == 0) return {};
  const bool is_small = size >= kSmallestPackedBytes && size < kSmallestSharedBytes;
  if (is_small && fork_depth() == state_->owner) return pack(size);
  const std::shared_ptr<std::byte> block = allocate(size);
  return {{block.get(), size}, block};
}

SharedRoom<std::byte> SharedPool::pack(size_t size) {
  const std::lock_guard lock(state_->pack_mutex);
  std::shared_ptr<std::byte> block = state_->pack.lock();
  if (!block || state_->packed_bytes + size > kPackBytes) {
    state_->pack = block = allocate(kPackBytes);
    state_->packed_bytes = 0;
    mapping::populate(block.get(), kPackBytes);
  }
  std::byte* place = block.get() + state_->packed_bytes;
  state_->packed_bytes += rounded_up(size, kPackAlignment);
  return {{place, size}, std::move(block)};
}

std::optional<SharedPlace> SharedPool::locate(const void* address) const {
  const std::lock_guard lock(state_->mutex);
  const Segment* segment = state_->segment_of(address);
  if (segment == nullptr) return std::nullopt;
  const auto offset = static_cast<const std::byte*>(address) - segment->base.get();
  return SharedPlace{segment->start, segment->size, static_cast<uint64_t>(offset)};
}

SharedPool& scene_memory() {
  static SharedPool& pool = *new SharedPool;  // Threads may use it while the host exits.
  return pool;
}

Array<std::byte> SharedView::read(const SharedPlace& place, size_t size) {
  std::shared_ptr<std::byte>& base = segments_[place.segment_start];
  if (!base)
    base = mapping::map(file_, place.segment_start, place.segment_size, mapping::Access::Read);
  if (!base) throw Error(ErrorKind::OutOfMemory, with_system_reason("Cannot map shared memory"));
  return {{base.get() + place.offset, size}, base};
}

void parallel_copy(std::span<const std::byte> from, std::byte* to) {
  parallel_for(from.size(), size_t{1} << 20, [&](size_t begin, size_t end) {
    std::memcpy(to + begin, from.data() + begin, end - begin);
  });
}

}  // namespace kiln
