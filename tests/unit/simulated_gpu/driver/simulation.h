#pragma once

// A libcuda.so.1 with one GPU, which refuses what NVIDIA's refuses. It checks each module that is
// loaded, and then runs the CPU's build of that stage in its place.

#include <cstddef>

namespace kiln::simulated {

struct Simulation {
  int architecture = 86;
  int driver_version = 13000;
  size_t memory_bytes = size_t{1} << 30;
  int start_result = 0;    // What cuInit() returns.
  int context_result = 0;  // What cuDevicePrimaryCtxRetain() returns.
  int launch_result = 0;   // What cuLaunchKernel() returns.
  int link_result = 0;     // What cuLinkComplete() returns.
  int linked_stack_bytes = 0;

  size_t allocated_bytes = 0;
  int links = 0;
  int launches_of_linked = 0;
};

[[gnu::visibility("default")]] Simulation& simulation();

}  // namespace kiln::simulated
