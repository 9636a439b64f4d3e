#include "engine/device/memory_ledger.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "engine/base/byte_sizes.h"
#include "engine/base/error.h"

namespace kiln {
namespace {

constexpr uint64_t kBytesBetweenQuestions = 32 << 20;
constexpr size_t kNamedPurposes = 4;

uint64_t minus(uint64_t from, uint64_t bytes) { return from - std::min(from, bytes); }

bool take_room(uint64_t& known, size_t bytes, const auto& ask) {
  if (bytes > known) {
    const uint64_t room = ask();
    if (bytes > room) return false;
    known = std::min(room, bytes + kBytesBetweenQuestions);
  }
  known -= bytes;
  return true;
}

}  // namespace

void MemoryLedger::keep_for_work(uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  kept_for_work_ = bytes;
  known_device_room_ = 0;
}

uint64_t MemoryLedger::free_bytes() const {
  return std::min(minus(allocator_.unallocated_bytes(), allocator_.launch_bytes()),
                  minus(limit_, used_));
}

void* MemoryLedger::place_on_device(size_t bytes, Memory memory) {
  if (memory == Memory::Working) known_device_room_ = 0;
  const bool fits = memory == Memory::Working
                        ? bytes <= minus(limit_, used_)
                        : take_room(known_device_room_, bytes, [&] {
                            return minus(free_bytes(), minus(kept_for_work_, working_));
                          });
  return fits ? allocator_.allocate(bytes, Memory::Device) : nullptr;
}

void MemoryLedger::count(const Allocation& allocation, const char* purpose, int sign) {
  if (allocation.wanted == Memory::Shared) return;
  const uint64_t change = allocation.bytes * sign;  // It wraps around to a subtraction.
  (allocation.is_on_host ? spilled_ : used_) += change;
  if (allocation.wanted == Memory::Working) working_ += change;
  by_purpose_[purpose] += change;
}

Allocation MemoryLedger::take(size_t bytes, Memory memory, const char* purpose) {
  const std::lock_guard lock(mutex_);
  Allocation taken = {nullptr, bytes, memory};
  if (memory != Memory::Shared) taken.pointer = place_on_device(bytes, memory);
  taken.is_on_host = taken.pointer == nullptr && memory != Memory::Working;
  if (taken.is_on_host &&
      take_room(known_host_room_, bytes, [&] { return allocator_.mappable_bytes(); }))
    taken.pointer = allocator_.allocate(bytes, Memory::Shared);
  if (taken.pointer == nullptr) refuse(bytes, taken.is_on_host, purpose);
  count(taken, purpose, 1);
  return taken;
}

void MemoryLedger::give_back(const Allocation& allocation, const char* purpose) noexcept {
  const std::lock_guard lock(mutex_);
  allocator_.release(allocation.pointer, allocation.is_on_host ? Memory::Shared : Memory::Device);
  count(allocation, purpose, -1);
}

void MemoryLedger::refuse(size_t bytes, bool on_host, const char* purpose) const {
  std::string message = on_host ? "The computer is" : "The device is";
  message += " out of memory: " + size_text(bytes) + " are needed for " + purpose + ", and " +
             size_text(free_bytes()) + " are free on the device";
  if (limit_ != UINT64_MAX) message += ", whose limit is " + size_text(limit_);
  message += ". Kiln already uses " + size_text(used_) + " there";
  if (spilled_ > 0) message += " and " + size_text(spilled_) + " of host memory";

  std::vector<std::pair<uint64_t, std::string_view>> uses;
  for (const auto& [name, used] : by_purpose_) {
    if (used > 0) uses.emplace_back(used, name);
  }
  std::ranges::sort(uses, std::greater());
  const char* separator = ": ";
  for (const auto& [used, name] : uses | std::views::take(kNamedPurposes)) {
    message += std::exchange(separator, ", ") + size_text(used) + " for " + std::string(name);
  }
  throw Error(ErrorKind::OutOfMemory, message);
}

}  // namespace kiln
