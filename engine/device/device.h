#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <stop_token>
#include <string>
#include <utility>

#include "engine/base/stopwatch.h"
#include "engine/device/memory_ledger.h"
#include "kernel/data/launch.h"
#include "kernel/data/stage.h"

namespace kiln {

class Tracer;

using StageSeconds = std::array<double, kernel::kStageCount>;

// Kernels that run one after another. One thread uses a stream at a time.
class Stream {
 public:
  virtual ~Stream() = default;
  // `items` is at least as many as the stage will find in its queue.
  virtual void launch(kernel::Stage stage, const kernel::Launch& launch, uint32_t items) = 0;
  virtual void wait() = 0;
  // Waits, then copies from the device.
  virtual void read(void* host, const void* device, size_t bytes) = 0;
  // Copies a few bytes to the device, in turn with the kernels. `host` is free again at once.
  virtual void write(void* device, const void* host, size_t bytes) = 0;
  virtual void* handle() const { return nullptr; }  // The driver's.

  // For after a launch, which began with the watch.
  void add_time(kernel::Stage stage, const Stopwatch& watch) {
    if (timings == nullptr) return;
    wait();
    (*timings)[static_cast<unsigned>(stage)] += watch.seconds();
  }

  // While it is set, each launch is waited for and its time added.
  StageSeconds* timings = nullptr;
};

struct DeviceShape {
  unsigned streams;           // How many keep it busy.
  uint32_t paths_per_stream;  // And how many paths each needs for that.
  unsigned waves_per_wait;
};

// Texts of shader::generate_source(), by stage and by the number of their topology.
using GeneratedPrograms = std::map<kernel::Stage, std::map<uint32_t, std::string>>;

// Its functions throw Error, and may be called from any thread.
class Device : public Allocator {
 public:
  virtual DeviceShape shape() const = 0;
  // Does nothing for those already loaded. `status` hears of compiles.
  virtual void load_kernels(std::span<const kernel::Stage> stages,
                            const std::function<void(const std::string&)>& status,
                            const std::stop_token& stop) = 0;
  // A device may compile them in the background, and then use them in place of the interpreter.
  // They withdraw those offered before. No kernel may be running.
  virtual void offer_programs(const GeneratedPrograms& /*programs*/) {}
  // Throws if they did not compile.
  virtual void wait_for_programs(const std::stop_token& /*stop*/) {}
  virtual std::unique_ptr<Stream> open_stream() = 0;
  virtual std::unique_ptr<Tracer> open_tracer() = 0;  // In software.
  // Starts OptiX in the background, the first time. Returns whether that is over.
  virtual bool start_hardware_tracing() { return true; }
  // Waits for that start, and throws why it failed. `software` serves what the cores cannot.
  virtual std::unique_ptr<Tracer> open_hardware_tracer(Tracer& software,
                                                       const std::stop_token& stop);

  // Lets another library use the GPU on this thread.
  virtual void make_current() const {}

  // Both are complete when they return.
  virtual void write(void* device, const void* host, size_t bytes) = 0;
  virtual void clear(void* device, size_t bytes) = 0;

  MemoryLedger& memory() { return memory_; }
  uint64_t used_bytes() const { return memory_.used_bytes(); }
  uint64_t free_bytes() const { return memory_.free_bytes(); }

 private:
  MemoryLedger memory_{*this};
};

// Device memory that only ever grows, so that edits allocate nothing.
class Buffer {
 public:
  // `purpose` names it when memory runs out.
  Buffer(Device& device, const char* purpose, Memory memory = Memory::Device)
      : device_(device), purpose_(purpose), memory_(memory) {}
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() { free(); }

  // Growing loses the contents.
  template <typename T>
  T* reserve(size_t count) {
    grow(count * sizeof(T));
    return as<T>();
  }

  // Null for no elements.
  template <std::ranges::contiguous_range Elements>
  const auto* upload(const Elements& elements) {
    using T = std::ranges::range_value_t<Elements>;
    reserve<T>(std::size(elements));
    write(0, elements);
    return std::size(elements) == 0 ? nullptr : as<const T>();
  }

  template <std::ranges::contiguous_range Elements>
  void write(size_t first, const Elements& elements) {
    using T = std::ranges::range_value_t<Elements>;
    if (std::size(elements) > 0)
      write_bytes(as<T>() + first, std::data(elements), std::size(elements) * sizeof(T));
  }

  template <typename T>
  T* as() const {
    return static_cast<T*>(held_.pointer);
  }
  size_t bytes() const { return held_.bytes; }
  bool is_on_host() const { return held_.is_on_host; }
  void free() noexcept;
  void swap(Buffer& other) noexcept { std::swap(held_, other.held_); }  // With one of its kind.

 private:
  void grow(size_t bytes);
  void write_bytes(void* place, const void* host, size_t bytes);

  Device& device_;
  const char* purpose_;
  Memory memory_;
  Allocation held_;
};

}  // namespace kiln
