#pragma once

#include "engine/geometry/instances.h"
#include "engine/prepare/material_store.h"

namespace kiln {

// A bake's texels on the device.
class BakeStore {
 public:
  explicit BakeStore(Device& device)
      : triangles_(device, kPurpose),
        weights_(device, kPurpose),
        differentials_(device, kPurpose),
        seeds_(device, kPurpose) {}

  // Each bake has other texels, so they are no Product.
  kernel::BakeView upload(const scene::Scene& scene, const geometry::InstanceTable& instances);

 private:
  static constexpr const char* kPurpose = "the texels of the bake";

  Buffer triangles_, weights_, differentials_, seeds_;
};

kernel::BakeMode mode_of(const scene::Bake& bake);
uint32_t omissions_of(const scene::Bake& bake);

// Whether the scene casts any ray. A bake of a surface's own data needs no BVH.
bool casts_rays(const scene::Bake& bake, const Materials& materials);

}  // namespace kiln
