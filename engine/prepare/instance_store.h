#pragma once

#include "engine/device/tracer.h"
#include "engine/prepare/primitive_store.h"
#include "engine/prepare/product.h"

namespace kiln {

struct Instances : geometry::InstanceTable {
  kernel::GeometryView device_geometry = {};
  const kernel::Instance* device_instances = nullptr;
  const kernel::Object* device_objects = nullptr;
  const uint32_t* device_slot_materials = nullptr;
};

// The scene's instances, objects and motion on the device.
class InstanceStore {
 public:
  static constexpr const char* kActivity = "Placing instances";
  struct Inputs {
    Shared<scene::Items<scene::Object>> objects;
    Shared<StoredGeometries> geometries;
    geometry::Spreading spreading;
    bool operator==(const Inputs&) const = default;
  };

  explicit InstanceStore(Device& device)
      : instances_(device, "instances"),
        objects_(device, "objects"),
        slot_materials_(device, "material slots"),
        motions_(device, "motion"),
        poses_(device, "motion") {}

  Instances make(const Inputs& in, const std::stop_token& /*stop*/) {
    Instances made = {spread_instances(*in.objects, in.geometries->meshes, in.spreading)};
    made.device_geometry = {.primitives = in.geometries->device_primitives,
                            .vertices = in.geometries->device_vertices,
                            .motions = motions_.upload(made.motions),
                            .poses = poses_.upload(made.poses),
                            .blurs = made.blurs()};
    made.device_instances = instances_.upload(made.instances);
    made.device_objects = objects_.upload(made.objects);
    made.device_slot_materials = slot_materials_.upload(made.slot_materials);
    return made;
  }

 private:
  Buffer instances_, objects_, slot_materials_, motions_, poses_;
};

// Hands them to the device's tracer.
struct AccelerationBuilder {
  static constexpr const char* kActivity = "Building the BVH";
  struct Inputs {
    Shared<Instances> instances;
    bool is_editable;
    Unwatched<double> paths;
    bool operator==(const Inputs&) const = default;
  };

  Tracer& tracer;

  explicit AccelerationBuilder(Tracer& of_device) : tracer(of_device) {}
  kernel::TracerView make(const Inputs& in, const std::stop_token& stop) const {
    return tracer.build(*in.instances, in.instances->device_geometry,
                        {in.is_editable, in.paths.value}, stop);
  }
};

}  // namespace kiln
