#pragma once

#include "engine/geometry/instances.h"
#include "engine/render/material_store.h"
#include "engine/render/property_store.h"

namespace kiln {

// The attributes that each mesh's materials read, and the indices that lead to them.
class AttributeStore {
 public:
  explicit AttributeStore(Device& device)
      : device_(device),
        records_(device, "meshes"),
        table_(device, "attributes"),
        properties_(device) {}

  void update(const scene::Scene& scene, const geometry::InstanceTable& instances,
              const MaterialStore& materials, bool uv_pass, kernel::SceneView& view);

 private:
  struct Uploaded {
    Buffer values;
    kernel::Attribute record = {};
    explicit Uploaded(Device& device) : values(device, "attributes") {}
  };
  struct MeshData {
    Buffer corners, vertices, faces;
    std::map<shader::AttributeKey, Uploaded> attributes;
    explicit MeshData(Device& device)
        : corners(device, "meshes"), vertices(device, "meshes"), faces(device, "meshes") {}
  };

  kernel::Attribute attribute(const scene::Mesh& mesh, const shader::AttributeKey& key,
                              MeshData& data, uint32_t blender_version);

  Device& device_;
  ItemCache<scene::Mesh, MeshData> meshes_;
  Buffer records_, table_;
  PropertyStore properties_;
};

}  // namespace kiln
