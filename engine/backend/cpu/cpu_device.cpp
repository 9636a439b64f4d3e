#include "engine/backend/cpu/cpu_device.h"

#include <cstring>
#include <new>

#include "engine/accel/bvh_tracer.h"
#include "engine/backend/cpu/stage_runners.h"
#include "engine/base/host.h"
#include "engine/base/stopwatch.h"
#include "engine/base/tasks.h"

namespace kiln {
namespace {

// Small enough that a stream's queues stay in its core's cache.
constexpr uint32_t kPathsPerStream = 1024;
constexpr std::align_val_t kCacheLine{64};

StageRunner best_runner() {
#ifdef __x86_64__
  if (processor_has_avx2()) return run_stage_avx2;
#endif
  return run_stage_baseline;
}

// Runs each kernel at once, on the calling thread.
class CpuStream : public Stream {
 public:
  void launch(kernel::Stage stage, const kernel::Launch& launch, uint32_t /*items*/) override {
    const Stopwatch watch;
    runner_(static_cast<unsigned>(stage), &launch);
    add_time(stage, watch);
  }
  void wait() override {}
  void read(void* host, const void* device, size_t bytes) override {
    std::memcpy(host, device, bytes);
  }
  void write(void* device, const void* host, size_t bytes) override {
    std::memcpy(device, host, bytes);
  }

 private:
  StageRunner runner_ = best_runner();
};

class CpuDevice : public Device {
 public:
  DeviceShape shape() const override { return {core_count(), kPathsPerStream, 1}; }
  void load_kernels(std::span<const kernel::Stage>, const std::function<void(const std::string&)>&,
                    const std::stop_token&) override {}
  std::unique_ptr<Stream> open_stream() override { return std::make_unique<CpuStream>(); }
  std::unique_ptr<Tracer> open_tracer() override { return accel::open_bvh_tracer(*this); }
  void write(void* device, const void* host, size_t bytes) override {
    std::memcpy(device, host, bytes);
  }
  void clear(void* device, size_t bytes) override { std::memset(device, 0, bytes); }

 private:
  void* allocate(size_t bytes, Memory /*memory*/) override {
    return ::operator new(bytes, kCacheLine, std::nothrow);
  }
  void release(void* pointer, Memory /*memory*/) noexcept override {
    ::operator delete(pointer, kCacheLine);
  }
  uint64_t unallocated_bytes() const override { return free_memory_bytes(); }
};

}  // namespace

DeviceInfo cpu_info() {
  return {"cpu", "CPU (" + std::to_string(core_count()) + " threads)", free_memory_bytes(), -1, 0};
}

std::unique_ptr<Device> open_cpu_device() { return std::make_unique<CpuDevice>(); }

}  // namespace kiln
