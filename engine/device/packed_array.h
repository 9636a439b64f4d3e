#pragma once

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

// An array on the device that many meshes share.
template <typename T>
class PackedArray {
 public:
  PackedArray(Device& device, const char* purpose) : buffer_(device, purpose) {}

  // Returns where each run starts. Calls contents(i, places) for each that is not there yet.
  template <typename Contents>
  std::vector<Packing::Place> update(std::span<const Packing::Run> runs, bool leave_room,
                                     const Contents& contents) {
    Packing packing = std::exchange(packing_, {});  // After a failure, nothing is in place.
    const std::vector<Packing::Place> places = packing.place(runs, leave_room);
    buffer_.reserve<T>(packing.capacity());
    // Each transfer takes a while to start, so small neighbours go together.
    constexpr size_t kLargeRun = (1 << 20) / sizeof(T);
    Bulk<T> batch;
    size_t batch_start = 0;
    for (size_t i = 0; i < runs.size(); ++i) {
      if (!places[i].is_new) continue;
      const auto& elements = contents(i, places);
      if (elements.size() >= kLargeRun) {
        buffer_.write(places[i].first, elements);
        continue;
      }
      if (places[i].first != batch_start + batch.size() || batch.size() >= kLargeRun) {
        buffer_.write(std::exchange(batch_start, places[i].first), batch);
        batch.clear();
      }
      batch.insert(batch.end(), elements.begin(), elements.end());
    }
    buffer_.write(batch_start, batch);
    packing_ = std::move(packing);
    return places;
  }

  const T* data() const { return buffer_.as<T>(); }

 private:
  Buffer buffer_;
  Packing packing_;
};

}  // namespace kiln
