#pragma once

// A CUDA driver with one GPU, which refuses what NVIDIA's refuses. It checks each module that is
// loaded, and then runs the CPU's build of that stage in its place.
//
// Another process steers it through two variables. With KILN_TEST_DRIVER_FAILS it does not start.
// KILN_TEST_GPU_TROUBLE names a file: once that holds "hang" or an error's number, launches do so.

#include <atomic>
#include <cstddef>

namespace kiln::simulated {

// Several threads may raise it.
struct Count {
  int value = 0;
  void operator++() { ++std::atomic_ref(value); }
};

// Of the OptiX library beside it, which runs the CPU's build of the programs on trees of its own.
struct SimulatedOptix {
  int newest_abi = 105;
  unsigned core_version = 20;
  int start_result = 0, compile_result = 0, build_result = 0, launch_result = 0;
  int denoiser_result = 0;
  bool loses_hits = false;

  Count starts = {}, builds = {}, refits = {};  // The top level's builds are not counted.
  Count denoisers = {};
};

struct Simulation {
  int architecture = 86;
  int driver_version = 13000;
  size_t memory_bytes = size_t{1} << 30;
  int start_result = 0;    // What cuInit() returns.
  int context_result = 0;  // What cuDevicePrimaryCtxRetain() returns.
  int launch_result = 0;   // What cuLaunchKernel() returns.
  int link_result = 0;     // What cuLinkComplete() returns.
  int linked_stack_bytes = 0;
  SimulatedOptix optix = {};

  size_t allocated_bytes = 0;
  int links = 0;
  int launches_of_linked = 0;
};

[[gnu::visibility("default")]] Simulation& simulation();
[[gnu::visibility("default")]] bool has_context();  // On this thread.
[[gnu::visibility("default")]] bool is_allocated(const void* pointer, size_t bytes);

}  // namespace kiln::simulated
