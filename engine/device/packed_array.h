#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "engine/base/bulk.h"
#include "engine/base/shared.h"
#include "engine/device/device.h"

namespace kiln {

// Where many runs of elements lie in one array. A run stays in its place from one edit to the next,
// and new ones fill the gaps, until the array is full. Then all are placed anew.
class Packing {
 public:
  struct Run {
    Shared<void> source;
    uint32_t variant = 0;  // With the source, it decides the contents.
    size_t count = 0;
    auto operator<=>(const Run&) const = default;
  };
  struct Place {
    uint32_t first = 0;
    bool is_new = false;
  };

  // The runs must differ from each other.
  std::vector<Place> place(std::span<const Run> runs, bool leave_room);
  size_t capacity() const { return capacity_; }

 private:
  std::map<Run, uint32_t> firsts_;
  size_t capacity_ = 0;
};

// Copies what fits of `all`, from `first` on. Returns how many elements that is.
template <typename T>
size_t copy_from(const Bulk<T>& all, size_t first, std::span<T> out) {
  const size_t count = std::min(out.size(), all.size() - first);
  std::copy_n(all.data() + first, count, out.data());
  return count;
}

// An array on the device that many meshes share.
template <typename T>
class PackedArray {
 public:
  PackedArray(Device& device, const char* purpose) : buffer_(device, purpose) {}

  using Runs = std::span<const Packing::Run>;
  using Places = std::vector<Packing::Place>;

  // Returns where each run starts. write(places) must put those that are new into data().
  Places place(Runs runs, bool leave_room, const auto& write) {
    Packing packing = std::exchange(packing_, {});  // After a failure, nothing is in place.
    Places places = packing.place(runs, leave_room);
    buffer_.reserve<T>(packing.capacity());
    write(std::as_const(places));
    packing_ = std::move(packing);
    return places;
  }

  // The same, for runs that the host fills.
  Places update(Runs runs, bool leave_room, const auto& fill) {
    return place(runs, leave_room, [&](const Places& places) { upload(runs, places, fill); });
  }

  // For each new run, fill(run, first, out, places) writes its elements from `first` on, and
  // returns how many. Fewer than fit end the run.
  void upload(Runs runs, const Places& places, const auto& fill) {
    // Small neighbours share a transfer, and a large run needs no whole copy on the host.
    Bulk<T> staging(std::min(buffer_.bytes(), size_t{kStagingBytes}) / sizeof(T));
    size_t start = 0, used = 0;
    const auto flush = [&] {
      buffer_.write(start, std::span(staging).first(std::exchange(used, 0)));
    };
    for (size_t run = 0; run < runs.size(); ++run) {
      for (size_t done = 0; places[run].is_new && done < runs[run].count;) {
        if (places[run].first + done != start + used || used == staging.size()) {
          flush();
          start = places[run].first + done;
        }
        const size_t room = std::min(runs[run].count - done, staging.size() - used);
        const size_t written = fill(run, done, std::span(staging).subspan(used, room), places);
        used += written;
        done = written < room ? runs[run].count : done + written;
      }
    }
    flush();
  }

  T* data() const { return buffer_.as<T>(); }

 private:
  static constexpr size_t kStagingBytes = size_t{16} << 20;

  Buffer buffer_;
  Packing packing_;
};

}  // namespace kiln
