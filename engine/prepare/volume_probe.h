#pragma once

#include "engine/prepare/host_shading.h"
#include "engine/prepare/material_store.h"

namespace kiln {

struct Bounds {
  kernel::float3 low = kernel::splat(kernel::kLargest);
  kernel::float3 high = kernel::splat(-kernel::kLargest);

  void add(kernel::float3 point) { *this = {min(point, low), max(point, high)}; }
};

// What the objects that hold a volume need.
struct Volumes {
  struct Marching {
    uint32_t option_flags = 0;
    kernel::float3 step = {};  // In the object's space.
  };

  std::map<uint32_t, Marching> by_object;
  Bounds bounds;  // Of them all.
  uint32_t most_overlapping = 0;
  std::vector<std::string> warnings;
};

// Chooses the steps through each volume. Steps pass over wisps that are dense and thin, which makes
// them too clear, so it probes grids and textured volumes for such wisps.
class VolumeProbe {
 public:
  struct Inputs {
    Shared<geometry::InstanceTable> instances;
    Shared<Materials> materials;
    ShaderContext context;
    float step_rate;
    bool operator==(const Inputs&) const = default;
  };

  explicit VolumeProbe(HostShading& shading) : shading_(shading) {}

  Volumes make(const Inputs& in, const std::stop_token& stop);

 private:
  // Finds the variance of the extinction over its mean: about the extinction of wisps in clear air,
  // and 0 where it is even.
  struct WispContrast {
    struct Inputs {
      HostObject object;
      std::vector<uint32_t> slots;
      Shared<geometry::Geometry> geometry;
      bool operator==(const Inputs&) const = default;
    };

    HostShading& shading;

    explicit WispContrast(HostShading& host) : shading(host) {}
    float make(const Inputs& in, const std::stop_token& stop) const;
  };

  float share_of_step(const Inputs& in, const geometry::PlacedObject& placed,
                      const Volumes::Marching& marching, const std::stop_token& stop);

  HostShading& shading_;
  std::map<Shared<geometry::Geometry>, Bounds> mesh_bounds_;
  std::map<scene::Id, Product<WispContrast>> contrasts_;
};

}  // namespace kiln
