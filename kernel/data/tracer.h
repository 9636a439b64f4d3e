#pragma once

#include "kernel/base/platform.h"

namespace kiln::kernel {

struct BvhNode;
struct LeafTriangle;
struct BuildJob;
enum class BuildStep : uint32_t;

// What the device's tracer has built. Only kernel/trace can look inside.
struct TracerView {
  const BvhNode* nodes;
  const LeafTriangle* leaves;
  uint32_t root;
};

// A step of building on the device, for `count` indices from `first` on.
struct BuildLaunch {
  const BuildJob* job;
  BuildStep step;
  uint32_t level;
  uint32_t first, count;
};

}  // namespace kiln::kernel
