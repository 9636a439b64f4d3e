#pragma once

#include <atomic>
#include <deque>
#include <functional>
#include <vector>

#include "engine/device/device.h"
#include "engine/schedule/wave_features.h"
#include "engine/texture_cache/texture_cache.h"

namespace kiln {

// The device's streams with their queues, and the loop that sends waves of paths through them.
class Wavefront {
 public:
  Wavefront(Device& device, const Tracer& tracer, TextureCache& texture_cache)
      : device_(device),
        tracer_(tracer),
        texture_cache_(texture_cache),
        next_work_(device, "the path queues", Memory::Working) {}

  // Makes room for as much of `work` paths at once as is useful and fits.
  void prepare(uint64_t work, const WaveFeatures& features, bool time_kernels, bool interactive);

  // Traces every path of launch.batch, and returns the Faults that were raised. `poll` is called on
  // this thread now and then, with the share of the batch that has been started.
  uint32_t run(kernel::Launch launch, const std::function<void(double)>& poll,
               const std::stop_token& stop);

  // Fills launch.film with the world's radiance, from `side` by `side` probes for each pixel.
  void probe_world(kernel::Launch launch, uint32_t side, const std::stop_token& stop);

  Stream& first_stream() { return *lanes_.front().stream; }
  StageSeconds stage_seconds() const;
  uint64_t finished_waves() const { return finished_waves_; }  // From any thread.

 private:
  struct Lane {
    std::unique_ptr<Stream> stream;
    Buffer memory;
    kernel::Queues queues = {};
    StageSeconds seconds = {};
    TextureCache::Requests requests;
    explicit Lane(Device& device)
        : stream(device.open_stream()),
          memory(device, "the path queues", Memory::Working),
          requests(device) {}
  };

  void attach(Lane& lane, kernel::Launch& launch) const;
  void launch_stage(Lane& lane, kernel::Stage stage, kernel::Launch& launch, uint32_t items,
                    const std::stop_token& stop) const;
  void launch_wave(Lane& lane, kernel::Launch& launch, uint32_t paths, bool starts_paths,
                   const std::stop_token& stop) const;
  uint32_t drain(Lane& lane, kernel::Launch launch, std::atomic<uint32_t>& started,
                 const std::stop_token& stop);

  Device& device_;
  const Tracer& tracer_;
  TextureCache& texture_cache_;
  std::deque<Lane> lanes_;
  Buffer next_work_;
  WaveFeatures features_;
  uint32_t capacity_ = 0;
  unsigned waves_per_wait_ = 1;
  size_t active_lanes_ = 0;
  std::atomic<uint64_t> finished_waves_ = 0;
};

// How many paths the next waves should hold, given how long one of `paths` took: launches stay well
// short of a display driver's watchdog, and a cancel is soon seen.
uint32_t paced_wave_size(uint32_t paths, double seconds, uint32_t capacity);

}  // namespace kiln
