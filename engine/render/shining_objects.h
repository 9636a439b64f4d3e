#pragma once

#include "engine/render/geometry_store.h"
#include "engine/render/material_store.h"

namespace kiln {

// The lamps and glowing meshes of a scene. An edit that leaves them alone keeps the light tree.
class ShiningObjects {
 public:
  ShiningObjects() = default;
  ShiningObjects(const scene::Scene& scene, const geometry::InstanceTable& table,
                 const MaterialStore& materials, const GeometryStore& geometry);

  bool shine_like(const ShiningObjects& other) const { return objects_ == other.objects_; }
  // Gives the instances of a new table the emitters that they had in the first.
  void restore_emitters(geometry::InstanceTable& table) const;

 private:
  // All that the emitters of one object depend on, but for its materials and lamp.
  struct Shining {
    std::shared_ptr<const scene::Object> object;
    std::shared_ptr<const scene::Mesh> mesh;
    uint32_t first_instance, first_triangle;
    bool operator==(const Shining&) const = default;
  };

  std::vector<Shining> objects_;
  std::vector<uint32_t> first_emitters_;  // Of their instances.
};

}  // namespace kiln
