#pragma once

#include "engine/device/device.h"
#include "engine/geometry/instances.h"
#include "engine/shader/ir.h"

namespace kiln {

// The attributes of objects, of their instances and of the world.
class PropertyStore {
 public:
  explicit PropertyStore(Device& device)
      : table_(device, "attributes of objects"), values_(device, "attributes of objects") {}

  void update(const scene::World& world, const geometry::InstanceTable& instances,
              std::span<const shader::AttributeKey> keys, kernel::SceneView& view);

 private:
  Buffer table_, values_;
};

bool have_equal_attributes(const scene::World& a, const scene::World& b);

}  // namespace kiln
