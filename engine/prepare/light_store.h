#pragma once

#include "engine/geometry/instances.h"
#include "engine/light/emitters.h"
#include "engine/prepare/material_store.h"

namespace kiln {

// Picks out the lamps and glowing meshes. An edit that leaves them alone keeps the light tree.
struct EmitterFinder {
  static constexpr bool kComparesResults = true;
  struct Inputs {
    Shared<geometry::InstanceTable> instances;
    Shared<scene::Items<scene::Light>> lamps;
    Shared<Materials> materials;
    bool operator==(const Inputs&) const = default;
  };

  static std::vector<light::EmittingObject> make(const Inputs& in, const std::stop_token& stop);
};

struct StoredLights {
  kernel::LightsView view;  // Without what it says of the instances, the world and weighing.
  std::string warning;
};

// The emitters and their trees on the device.
class LightStore {
 public:
  static constexpr const char* kActivity = "Building the light tree";
  using Inputs = light::LightSources;

  explicit LightStore(Device& device)
      : emitters_(device, "lights"),
        portals_(device, "lights"),
        tree_(device, "the light tree"),
        cycles_tree_(device, "the light tree"),
        mesh_lights_(device, "mesh lights"),
        triangle_emitters_(device, "mesh lights") {}

  StoredLights make(const Inputs& in, const std::stop_token& stop);

 private:
  Buffer emitters_, portals_, tree_, cycles_tree_, mesh_lights_, triangle_emitters_;
};

}  // namespace kiln
