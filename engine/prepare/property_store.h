#pragma once

#include "engine/device/device.h"
#include "engine/geometry/instances.h"
#include "engine/shader/ir.h"

namespace kiln {

struct Properties {
  const kernel::Property* device_table;
  const kernel::float4* device_values;
};

// The attributes of objects, of their instances and of the world.
class PropertyStore {
 public:
  struct Inputs {
    Shared<geometry::InstanceTable> instances;
    std::vector<scene::Attribute> of_world;
    std::vector<shader::AttributeKey> keys;
    bool operator==(const Inputs&) const = default;
  };

  explicit PropertyStore(Device& device)
      : table_(device, "attributes of objects"), values_(device, "attributes of objects") {}

  Properties make(const Inputs& in, const std::stop_token& stop);

 private:
  Buffer table_, values_;
};

}  // namespace kiln
