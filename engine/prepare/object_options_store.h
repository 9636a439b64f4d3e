#pragma once

#include "engine/prepare/volume_survey.h"

namespace kiln {

// The objects' parts in linking, compositing and volumes.
class ObjectOptionsStore {
 public:
  struct Inputs {
    Shared<geometry::InstanceTable> instances;
    Shared<Materials> materials;
    Shared<Volumes> volumes;
    std::vector<std::string> light_groups;
    std::string world_light_group;
    scene::Id added_catcher;  // The object whose shadows are baked.
    bool operator==(const Inputs&) const = default;
  };

  explicit ObjectOptionsStore(Device& device)
      : objects_(device, "objects"), material_mattes_(device, "materials") {}

  // Leaves `hides_surfaces` to the caller.
  kernel::ObjectOptionsView make(const Inputs& in, const std::stop_token& stop);

 private:
  Buffer objects_, material_mattes_;
};

}  // namespace kiln
