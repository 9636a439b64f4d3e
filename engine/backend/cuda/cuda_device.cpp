#include "engine/backend/cuda/cuda_device.h"

#include <algorithm>
#include <vector>

#include "engine/accel/bvh_tracer.h"
#include "engine/backend/cuda/generated_kernels.h"
#include "engine/base/error.h"
#include "engine/base/futures.h"
#include "engine/base/host.h"
#include "engine/base/stopwatch.h"
#include "engine/compiler/kernel_store.h"
#include "engine/optix/optix_tracer.h"

namespace kiln {
namespace {

using cuda::check;
using cuda::Context;
using cuda::driver;
using cuda::Handle;
using cuda::LoadedKernel;
using kernel::Stage;

// A second stream fills the GPU while the last warps of the first one's kernel finish.
constexpr unsigned kStreams = 2;
constexpr uint32_t kPathsPerMultiprocessor = 31 * 512;
constexpr unsigned kWavesPerWait = 4;
constexpr size_t kFewestPrimitivesToBuild = 1 << 15;  // The host builds less sooner.
// For the most threads that one can hold.
constexpr uint64_t kStackBytesPerMultiprocessor = uint64_t{2048} * compiler::kMostStackBytes;
// Mapped memory cannot be swapped out, so the host keeps up to this much for everything else.
constexpr uint64_t kLeftToHost = uint64_t{2} << 30;

struct Kernels {
  std::array<LoadedKernel, kernel::kStageCount> stages = {};
  cuda::GeneratedKernels generated;

  const LoadedKernel& best_for(Stage stage, kernel::Task task) const {
    const LoadedKernel* faster = generated.find(stage, task);
    return faster != nullptr ? *faster : stages[static_cast<unsigned>(stage)];
  }
};

class CudaStream : public Stream {
 public:
  CudaStream(const Context& context, const Kernels& kernels)
      : context_(context), kernels_(kernels) {
    check(context_->cuStreamCreate(&handle_, cuda::kNonBlockingStream), "starting");
  }
  CudaStream(const CudaStream&) = delete;
  CudaStream& operator=(const CudaStream&) = delete;
  ~CudaStream() override { context_->cuStreamDestroy(handle_); }

  void launch(Stage stage, const kernel::Launch& launch, uint32_t items) override {
    const LoadedKernel& loaded = kernels_.best_for(stage, launch.task);
    uint32_t blocks = std::max((items + loaded.threads - 1) / loaded.threads, 1U);
    if (kernel::info(stage).kind == kernel::StageKind::Persistent)
      blocks = std::min(blocks, loaded.resident_blocks);
    void* parameter = const_cast<kernel::Launch*>(&launch);
    const Stopwatch watch;
    check(context_->cuLaunchKernel(loaded.function, blocks, 1, 1, loaded.threads, 1, 1, 0, handle_,
                                   &parameter, nullptr),
          "rendering");
    add_time(stage, watch);
  }

  void wait() override { check(context_->cuStreamSynchronize(handle_), "rendering"); }

  void read(void* host, const void* device, size_t bytes) override {
    check(context_->cuMemcpyDtoHAsync(host, device, bytes, handle_), "rendering");
    wait();
  }

  // The driver has copied pageable memory by the time that it returns.
  void write(void* device, const void* host, size_t bytes) override {
    check(context_->cuMemcpyHtoDAsync(device, host, bytes, handle_), "rendering");
  }

  void* handle() const override { return handle_; }

 private:
  const Context& context_;
  const Kernels& kernels_;
  Handle handle_ = nullptr;
};

class CudaDevice : public Device {
 public:
  explicit CudaDevice(const DeviceInfo& info)
      : target_{info.name, info.architecture, 0},
        context_(info.ordinal),
        kernels_{.generated = {context_, info.architecture}} {
    check(driver().cuDriverGetVersion(&target_.driver_version), "starting");
  }
  CudaDevice(const CudaDevice&) = delete;
  CudaDevice& operator=(const CudaDevice&) = delete;

  ~CudaDevice() override {
    for (const LoadedKernel& loaded : kernels_.stages) {
      if (loaded.module != nullptr) context_->cuModuleUnload(loaded.module);
    }
  }

  DeviceShape shape() const override {
    return {kStreams, context_.multiprocessors() * kPathsPerMultiprocessor, kWavesPerWait};
  }

  void load_kernels(std::span<const Stage> stages,
                    const std::function<void(const std::string&)>& status,
                    const std::stop_token& stop) override {
    const auto is_loaded = [&](Stage stage) {
      return kernels_.stages[static_cast<unsigned>(stage)].function != nullptr;
    };
    std::vector<Stage> missing(stages.begin(), stages.end());
    std::unique_lock lock(loading_mutex_);
    std::erase_if(missing, is_loaded);
    if (missing.empty()) return;
    lock.unlock();  // A compile must not hold up another thread's small kernel.
    for (const compiler::KernelBinary& binary :
         compiler::load_kernels(target_, missing, status, stop)) {
      const std::lock_guard loading(loading_mutex_);
      if (!is_loaded(binary.stage))
        kernels_.stages[static_cast<unsigned>(binary.stage)] = context_.load(binary);
    }
  }

  void offer_programs(const GeneratedPrograms& programs) override {
    kernels_.generated.offer(programs);
  }

  void wait_for_programs(const std::stop_token& stop) override { kernels_.generated.wait(stop); }

  std::unique_ptr<Stream> open_stream() override {
    return std::make_unique<CudaStream>(context_, kernels_);
  }

  std::unique_ptr<Tracer> open_tracer() override {
    return accel::open_bvh_tracer(*this, kFewestPrimitivesToBuild);
  }

  bool start_hardware_tracing() override {
    if (!optix_.valid()) {
      optix_ = std::async(std::launch::async, [this] {
        auto runtime = std::make_unique<optix::Runtime>([this] { make_current(); }, kStreams);
        optix::start_programs(*runtime, kernel::Shapes::Triangles, false);
        return runtime;
      });
    }
    return optix_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }

  std::unique_ptr<Tracer> open_hardware_tracer(Tracer& software,
                                               const std::stop_token& stop) override {
    start_hardware_tracing();
    return optix::open_optix_tracer(*this, *await(optix_, stop), software);
  }

  void make_current() const override { context_.make_current(); }

  void write(void* device, const void* host, size_t bytes) override {
    const char* doing = "receiving the scene";
    check(context_->cuMemcpyHtoDAsync(device, host, bytes, cuda::kStreamOfThread), doing);
    check(context_->cuStreamSynchronize(cuda::kStreamOfThread), doing);
  }

  void clear(void* device, size_t bytes) override {
    const char* doing = "clearing memory";
    check(context_->cuMemsetD8Async(device, 0, bytes, cuda::kStreamOfThread), doing);
    check(context_->cuStreamSynchronize(cuda::kStreamOfThread), doing);
  }

 private:
  // With unified addressing, which every 64-bit system has, mapped host memory has the same address
  // on the GPU.
  void* allocate(size_t bytes, Memory memory) override {
    void* pointer = nullptr;
    const cuda::Result result =
        memory == Memory::Device
            ? context_->cuMemAlloc(&pointer, bytes)
            : context_->cuMemHostAlloc(&pointer, bytes, cuda::kMappedHostMemory);
    if (result == cuda::kOutOfMemory) return nullptr;
    check(result, "allocating memory");
    return pointer;
  }

  void release(void* pointer, Memory memory) noexcept override {
    memory == Memory::Device ? context_->cuMemFree(pointer) : context_->cuMemFreeHost(pointer);
  }

  uint64_t unallocated_bytes() const override {
    size_t free = 0;
    size_t total = 0;
    check(context_->cuMemGetInfo(&free, &total), "counting its memory");
    return free;
  }

  uint64_t launch_bytes() const override {
    return context_.multiprocessors() * kStackBytesPerMultiprocessor;
  }

  uint64_t mappable_bytes() const override {
    const uint64_t free = free_memory_bytes();
    return free - std::min(free / 4, kLeftToHost);
  }

  compiler::GpuTarget target_;
  Context context_;
  std::mutex loading_mutex_;
  Kernels kernels_;
  std::shared_future<std::unique_ptr<optix::Runtime>> optix_;
};

}  // namespace

std::unique_ptr<Device> open_cuda_device(const DeviceInfo& info) {
  return std::make_unique<CudaDevice>(info);
}

}  // namespace kiln
