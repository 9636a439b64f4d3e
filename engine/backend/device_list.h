#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kiln {

struct DeviceInfo {
  std::string id;  // "cpu" or "cuda:N".
  std::string name;
  uint64_t memory_bytes = 0;
  int ordinal = -1;      // CUDA's number for it; -1 for the CPU.
  int architecture = 0;  // 90 for sm_90.
};

struct DeviceList {
  std::vector<DeviceInfo> devices;  // The GPUs, then the CPU.
  int driver_version = 0;           // 13000 for CUDA 13.0.
  std::string why_no_gpu;           // Empty when there is one.
};

DeviceList list_devices();

struct DeviceChoice {
  DeviceInfo info;
  std::string why_cpu;                   // Set when an automatic choice found no usable GPU.
  std::vector<DeviceInfo> helpers = {};  // The others that share each frame with it.
};

// `request` is "auto", or a list of "cpu", "cuda", "cuda:N" and "cuda:all" such as "cuda:0,1,cpu",
// in any case; empty means KILN_DEVICE, else "auto". Only "auto" falls back to the CPU: anything
// else that cannot be had throws Error.
DeviceChoice choose_device(const std::string& request);

}  // namespace kiln
