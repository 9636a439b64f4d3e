#pragma once

#include <string>

namespace kiln::simulated {

// What the bytes of a cubin or of PTX say of themselves. It shares no code with engine/compiler,
// whose choices it is there to judge.
struct ModuleImage {
  explicit ModuleImage(const void* image);

  // The result of cuModuleLoadData() on that GPU and driver.
  int load_result(int gpu_architecture, int driver_version) const;

  std::string bytes;
  bool is_ptx = false;
  int architecture = 0;
  int cuda_version = 0;  // Known for PTX only.
};

}  // namespace kiln::simulated
