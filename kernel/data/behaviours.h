#pragma once

// The only C++ that compares versions of Blender. Other code asks for a row of behaviours.def.

#include "kernel/base/platform.h"

namespace kiln::kernel {

// A value is its row's range, so that asking for one folds to a comparison with a constant.
enum class Behaviour : uint32_t {
#define BEHAVIOUR(name, first, first_without, description) name = (first) << 16 | (first_without),
#include "kernel/data/behaviours.def"
#undef BEHAVIOUR
};

class BlenderVersion {
 public:
  BlenderVersion() = default;
  // From major * 100 + minor. Nothing converts back, so no other code can order versions.
  KERNEL_FN constexpr BlenderVersion(uint32_t number) : number_(number) {}

  KERNEL_FN constexpr bool has(Behaviour behaviour) const {
    const uint32_t first = uint32_t(behaviour) >> 16;
    const uint32_t first_without = uint32_t(behaviour) & 0xFFFFU;
    return number_ >= first && (first_without == 0 || number_ < first_without);
  }

  bool operator==(const BlenderVersion&) const = default;

 private:
  uint32_t number_;
};

}  // namespace kiln::kernel

namespace kiln {
using kernel::Behaviour;
using kernel::BlenderVersion;
}  // namespace kiln
