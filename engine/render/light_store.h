#pragma once

#include "engine/device/device.h"
#include "engine/light/emitters.h"
#include "engine/light/world_map.h"
#include "engine/render/wavefront.h"
#include "engine/shader/ir.h"

namespace kiln {

class LightStore {
 public:
  explicit LightStore(Device& device)
      : device_(device),
        emitters_(device, "lights"),
        portals_(device, "lights"),
        tree_(device, "the light tree"),
        odds_(device, "the light tree"),
        triangle_emitters_(device, "mesh lights"),
        row_cdf_(device, "the world's map"),
        column_cdf_(device, "the world's map") {}

  // Runs the world's program on the device to make its importance map. `texture_width` is that of
  // its widest image, or 0.
  void map_world(const scene::World& world, uint32_t texture_width,
                 const std::optional<shader::SkySun>& sun, Wavefront& wavefront,
                 kernel::SceneView& view, const std::stop_token& stop);
  void forget_world(kernel::SceneView& view);
  const light::WorldRadiance& world_radiance() const { return world_radiance_; }

  // Builds the trees only if an emitter has changed.
  void upload(light::Lights lights, kernel::SceneView& view);
  const std::string& warning() const { return uploaded_.warning; }

 private:
  Device& device_;
  Buffer emitters_, portals_, tree_, odds_, triangle_emitters_, row_cdf_, column_cdf_;
  light::WorldRadiance world_radiance_;
  light::Lights uploaded_;
};

}  // namespace kiln
