#pragma once

// The few functions of cuda.h that the back end calls, so that it builds without a toolkit.

#include <cstddef>

namespace kiln::cuda {

using Result = int;
using Handle = void*;

constexpr Result kOutOfMemory = 2;
constexpr int kMultiprocessorCount = 16;
constexpr int kPreferredSharedCarveout = 9;
constexpr int kLocalSizeBytes = 3;
constexpr int kJitMaxRegisters = 0, kJitErrorLog = 5, kJitErrorLogBytes = 6;
constexpr int kJitInputPtx = 1;
constexpr unsigned kMappedHostMemory = 2;
constexpr unsigned kNonBlockingStream = 1;
inline void* const kStreamOfThread = reinterpret_cast<void*>(2);  // NOLINT(*-no-int-to-ptr)

// Device addresses are 64-bit integers in cuda.h, and are passed as pointers are.
#define KILN_CUDA_FUNCTIONS(F)                                                                   \
  F(cuGetErrorName, , Result, const char**)                                                      \
  F(cuGetErrorString, , Result, const char**)                                                    \
  F(cuDriverGetVersion, , int*)                                                                  \
  F(cuDeviceGet, , int*, int)                                                                    \
  F(cuDeviceGetAttribute, , int*, int, int)                                                      \
  F(cuDevicePrimaryCtxRetain, , Handle*, int)                                                    \
  F(cuDevicePrimaryCtxRelease, "_v2", int)                                                       \
  F(cuCtxSetCurrent, , Handle)                                                                   \
  F(cuMemGetInfo, "_v2", size_t*, size_t*)                                                       \
  F(cuMemAlloc, "_v2", void**, size_t)                                                           \
  F(cuMemFree, "_v2", void*)                                                                     \
  F(cuMemHostAlloc, , void**, size_t, unsigned)                                                  \
  F(cuMemFreeHost, , void*)                                                                      \
  F(cuMemcpyHtoDAsync, "_v2", void*, const void*, size_t, Handle)                                \
  F(cuMemcpyDtoHAsync, "_v2", void*, const void*, size_t, Handle)                                \
  F(cuMemsetD8Async, , void*, unsigned char, size_t, Handle)                                     \
  F(cuModuleLoadData, , Handle*, const void*)                                                    \
  F(cuModuleUnload, , Handle)                                                                    \
  F(cuModuleGetFunction, , Handle*, Handle, const char*)                                         \
  F(cuLinkCreate, "_v2", unsigned, int*, void**, Handle*)                                        \
  F(cuLinkAddData, "_v2", Handle, int, const void*, size_t, const char*, unsigned, int*, void**) \
  F(cuLinkComplete, , Handle, std::byte**, size_t*)                                              \
  F(cuLinkDestroy, , Handle)                                                                     \
  F(cuFuncGetAttribute, , int*, int, Handle)                                                     \
  F(cuFuncSetAttribute, , Handle, int, int)                                                      \
  F(cuOccupancyMaxActiveBlocksPerMultiprocessor, , int*, Handle, int, size_t)                    \
  F(cuStreamCreate, , Handle*, unsigned)                                                         \
  F(cuStreamDestroy, "_v2", Handle)                                                              \
  F(cuStreamSynchronize, , Handle)                                                               \
  F(cuLaunchKernel, , Handle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,        \
    unsigned, Handle, void**, void**)

struct Driver {
#define KILN_DECLARE(name, suffix, ...) Result (*name)(__VA_ARGS__) = nullptr;
  KILN_CUDA_FUNCTIONS(KILN_DECLARE)
#undef KILN_DECLARE
};

// Throws Error when the driver cannot be opened.
const Driver& driver();

// Throws an Error that says what failed, as in "The GPU failed while `doing`".
void check(Result result, const char* doing);

}  // namespace kiln::cuda
