#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <map>
#include <mutex>
#include <new>
#include <string>
#include <thread>

#include "engine/backend/cpu/stage_runners.h"
#include "kernel/data/stage.h"
#include "tests/unit/simulated_gpu/driver/module_image.h"
#include "tests/unit/simulated_gpu/driver/simulation.h"

namespace kiln::simulated {
namespace {

// From cuda.h.
enum Result {
  kInvalidValue = 1,
  kOutOfMemory = 2,
  kInvalidContext = 201,
  kNotFound = 500,
  kUnknown = 999
};
enum Attribute { kLocalBytes = 3, kMultiprocessors = 16, kMajor = 75, kMinor = 76 };

struct Allocation {
  size_t bytes;
  bool is_on_device;
};

// It compiles nothing: a linked module is all of its units, as PTX.
constexpr char kLinked[] = "// Linked by release 12.0\n";
constexpr uintptr_t kLinkedFunction = 1 << 16;
constexpr std::align_val_t kAlignment{256};

int the_context;
thread_local void* current_context = nullptr;
std::mutex memory_mutex;
std::map<uintptr_t, Allocation> allocations;

template <typename T, typename Value>
int give(T* result, const Value& value) {
  *result = static_cast<T>(value);
  return 0;
}

int allocate(void** pointer, size_t bytes, bool is_on_device) {
  const std::lock_guard lock(memory_mutex);
  if (!current_context) return kInvalidContext;
  if (bytes == 0) return kInvalidValue;
  Simulation& gpu = simulation();
  if (is_on_device && gpu.allocated_bytes + bytes > gpu.memory_bytes) return kOutOfMemory;
  *pointer = ::operator new(bytes, kAlignment, std::nothrow);
  if (*pointer == nullptr) return kOutOfMemory;
  std::memset(*pointer, 0xFF, bytes);  // Code that counts on zeros gets NaN.
  allocations[reinterpret_cast<uintptr_t>(*pointer)] = {bytes, is_on_device};
  if (is_on_device) gpu.allocated_bytes += bytes;
  return 0;
}

int release(void* pointer, bool is_on_device) {
  const std::lock_guard lock(memory_mutex);
  const auto found = allocations.find(reinterpret_cast<uintptr_t>(pointer));
  if (!current_context) return kInvalidContext;
  if (found == allocations.end() || found->second.is_on_device != is_on_device)
    return kInvalidValue;
  if (is_on_device) simulation().allocated_bytes -= found->second.bytes;
  allocations.erase(found);
  ::operator delete(pointer, kAlignment);
  return 0;
}

int check_range(const void* pointer, size_t bytes) {
  const std::lock_guard lock(memory_mutex);
  if (!current_context) return kInvalidContext;
  if (bytes == 0) return 0;
  const auto address = reinterpret_cast<uintptr_t>(pointer);
  auto found = allocations.upper_bound(address);
  if (found-- == allocations.begin()) return kInvalidValue;
  return address + bytes <= found->first + found->second.bytes ? 0 : kInvalidValue;
}

int copy(void* to, const void* from, size_t bytes, const void* device_side) {
  const int result = check_range(device_side, bytes);
  if (result == 0 && bytes > 0) std::memcpy(to, from, bytes);
  return result;
}

// What the file KILN_TEST_GPU_TROUBLE asks for, once it is there.
void take_trouble() {
  static const char* const kFile = std::getenv("KILN_TEST_GPU_TROUBLE");
  std::string trouble;
  if (kFile == nullptr || !(std::ifstream(kFile) >> trouble)) return;
  if (trouble == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
  simulation().launch_result = std::stoi(trouble);
}

}  // namespace

Simulation& simulation() {
  static Simulation state = {.start_result =
                                 std::getenv("KILN_TEST_DRIVER_FAILS") != nullptr ? kUnknown : 0};
  return state;
}

bool has_context() { return current_context != nullptr; }
bool is_allocated(const void* pointer, size_t bytes) { return check_range(pointer, bytes) == 0; }

#pragma GCC visibility push(default)
extern "C" {

int cuInit(unsigned) { return simulation().start_result; }
int cuDriverGetVersion(int* version) { return give(version, simulation().driver_version); }
int cuGetErrorName(int, const char** name) { return give(name, "CUDA_ERROR_SIMULATED"); }
int cuGetErrorString(int result, const char** text) {
  thread_local std::string latest;
  latest = "simulated error " + std::to_string(result);
  return give(text, latest.c_str());
}

int cuDeviceGetCount(int* count) { return give(count, 1); }
int cuDeviceGet(int* device, int ordinal) { return ordinal == 0 ? give(device, 0) : kInvalidValue; }
int cuDeviceGetName(char* name, int size, int) {
  return std::snprintf(name, size, "Simulated GPU") < 0;
}
int cuDeviceTotalMem_v2(size_t* bytes, int) { return give(bytes, simulation().memory_bytes); }
int cuDeviceGetAttribute(int* value, int attribute, int) {
  if (attribute == kMajor) return give(value, simulation().architecture / 10);
  if (attribute == kMinor) return give(value, simulation().architecture % 10);
  return attribute == kMultiprocessors ? give(value, 1) : kInvalidValue;
}

int cuDevicePrimaryCtxRetain(void** context, int) {
  const int result = simulation().context_result;
  return result == 0 ? give(context, &the_context) : result;
}
int cuDevicePrimaryCtxRelease_v2(int) { return 0; }
int cuCtxSetCurrent(void* context) { return give(&current_context, context); }

int cuMemGetInfo_v2(size_t* free, size_t* total) {
  const std::lock_guard lock(memory_mutex);
  *total = simulation().memory_bytes;
  return current_context ? give(free, *total - simulation().allocated_bytes) : kInvalidContext;
}
int cuMemAlloc_v2(void** pointer, size_t bytes) { return allocate(pointer, bytes, true); }
int cuMemFree_v2(void* pointer) { return release(pointer, true); }
int cuMemHostAlloc(void** pointer, size_t bytes, unsigned) {
  return allocate(pointer, bytes, false);
}
int cuMemFreeHost(void* pointer) { return release(pointer, false); }
int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes, void*) {
  return copy(to, from, bytes, to);
}
int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes, void*) {
  return copy(to, from, bytes, from);
}
int cuMemsetD8Async(void* to, unsigned char value, size_t bytes, void*) {
  const int result = check_range(to, bytes);
  if (result == 0 && bytes > 0) std::memset(to, value, bytes);
  return result;
}

int cuLinkCreate_v2(unsigned, int*, void**, std::string** link) {
  return current_context ? give(link, new std::string(kLinked)) : kInvalidContext;
}
int cuLinkAddData_v2(std::string* link, int, const char* unit, size_t bytes, const char*, unsigned,
                     int*, void**) {
  if (bytes != std::strlen(unit) + 1) return kInvalidValue;
  *link += unit;
  return 0;
}
int cuLinkComplete(const std::string* link, const char** image, size_t* bytes) {
  const std::lock_guard lock(memory_mutex);
  ++simulation().links;
  *image = link->c_str();
  *bytes = link->size() + 1;
  return simulation().link_result;
}
int cuLinkDestroy(const std::string* link) {
  delete link;
  return 0;
}

int cuModuleLoadData(ModuleImage** module, const void* bytes) {
  if (!current_context) return kInvalidContext;
  const ModuleImage image(bytes);
  const int result = image.load_result(simulation().architecture, simulation().driver_version);
  return result == 0 ? give(module, new ModuleImage(image)) : result;
}
int cuModuleUnload(ModuleImage* module) {
  delete module;
  return 0;
}
int cuModuleGetFunction(uintptr_t* function, const ModuleImage* module, const char* name) {
  const std::string symbol = name + std::string(1, module->is_ptx ? '(' : '\0');
  if (module->bytes.find(symbol) == std::string::npos) return kNotFound;
  const bool is_linked = module->bytes.starts_with(kLinked);
  for (unsigned index = 0; index < kernel::kStageCount; ++index) {
    if (name != std::string("kiln_") + kernel::kStages[index].name) continue;
    // With generated programs, these two run more operations than their interpreter has.
    auto stage = kernel::Stage(index);
    if (is_linked &&
        (stage == kernel::Stage::shade_emitter || stage == kernel::Stage::shade_shadow))
      stage = kernel::Stage::shade_side;
    return give(function, unsigned(stage) + 1 + (is_linked ? kLinkedFunction : 0));
  }
  return kNotFound;
}
int cuFuncGetAttribute(int* value, int attribute, uintptr_t) {
  return attribute == kLocalBytes ? give(value, simulation().linked_stack_bytes) : kInvalidValue;
}
int cuFuncSetAttribute(uintptr_t, int, int) { return 0; }
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, uintptr_t, int, size_t) {
  return give(blocks, 4);
}

// All work is done by the time that its call returns, so streams need no state.
int cuStreamCreate(void** stream, unsigned) {
  return current_context ? give(stream, &the_context) : kInvalidContext;
}
int cuStreamDestroy_v2(void*) { return 0; }
int cuStreamSynchronize(void*) { return 0; }
int cuLaunchKernel(uintptr_t function, unsigned blocks, unsigned, unsigned, unsigned threads,
                   unsigned, unsigned, unsigned, void*, void** parameters, void**) {
  if (!current_context) return kInvalidContext;
  if (function == 0 || blocks == 0 || threads == 0 || threads > 1024) return kInvalidValue;
  if (function > kLinkedFunction) {
    const std::lock_guard lock(memory_mutex);
    ++simulation().launches_of_linked;
  }
  take_trouble();
  if (simulation().launch_result == 0)
    run_stage_baseline(unsigned(function % kLinkedFunction - 1), parameters[0]);
  return simulation().launch_result;
}

}  // extern "C"
#pragma GCC visibility pop

}  // namespace kiln::simulated
