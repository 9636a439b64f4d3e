#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <string_view>

namespace kiln {

enum class Memory {
  Device,   // The device's while that has room, else the host's, mapped. For the scene.
  Working,  // Always the device's, for what kernels write all the time.
  Shared,   // The host's, mapped for the device. The host reads it directly, after Stream::wait().
};

// A device's memory, as its driver gives it.
class Allocator {
 public:
  virtual ~Allocator() = default;

 private:
  friend class MemoryLedger;
  // Null when there is no room. `memory` is Device or Shared.
  virtual void* allocate(size_t bytes, Memory memory) = 0;
  virtual void release(void* pointer, Memory memory) noexcept = 0;
  virtual uint64_t unallocated_bytes() const = 0;
  // What the driver will take for itself when the kernels first run.
  virtual uint64_t launch_bytes() const { return 0; }
  // How much more of the host's memory it may map.
  virtual uint64_t mappable_bytes() const { return UINT64_MAX; }
};

struct Allocation {
  void* pointer = nullptr;
  size_t bytes = 0;
  Memory wanted = Memory::Device;
  bool is_on_host = false;
};

// Decides where each buffer goes, and knows what the memory is used for. Safe on any thread.
class MemoryLedger {
 public:
  explicit MemoryLedger(Allocator& allocator) : allocator_(allocator) {}

  void set_limit(uint64_t bytes) { limit_ = bytes > 0 ? bytes : UINT64_MAX; }
  uint64_t limit() const { return limit_; }

  // The scene leaves so much of the device to Memory::Working.
  void keep_for_work(uint64_t bytes);

  // Throws an Error that says what needed how much.
  Allocation take(size_t bytes, Memory memory, const char* purpose);
  void give_back(const Allocation& allocation, const char* purpose) noexcept;

  uint64_t used_bytes() const { return used_; }
  uint64_t spilled_bytes() const { return spilled_; }
  uint64_t working_bytes() const { return working_; }
  uint64_t free_bytes() const;  // Within the limit.

 private:
  void* place_on_device(size_t bytes, Memory memory);
  void count(const Allocation& allocation, const char* purpose, int sign);
  [[noreturn]] void refuse(size_t bytes, bool on_host, const char* purpose) const;

  Allocator& allocator_;
  uint64_t limit_ = UINT64_MAX;
  std::atomic<uint64_t> used_ = 0;
  std::atomic<uint64_t> spilled_ = 0;
  std::atomic<uint64_t> working_ = 0;

  std::mutex mutex_;
  uint64_t kept_for_work_ = 0;
  // Asking is slow, and a scene has many small buffers. So much can be taken before asking again.
  uint64_t known_device_room_ = 0;
  uint64_t known_host_room_ = 0;
  std::map<std::string_view, uint64_t> by_purpose_;
};

}  // namespace kiln
