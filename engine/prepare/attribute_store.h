#pragma once

#include "engine/device/device.h"
#include "engine/geometry/instances.h"
#include "engine/prepare/product.h"
#include "engine/shader/link.h"

namespace kiln {

// Which attributes some linked materials read, by their places in `keys`.
struct AttributeNeeds {
  std::vector<shader::AttributeKey> keys;
  std::vector<std::vector<uint32_t>> by_material;
  std::vector<uint32_t> of_every_mesh;  // For passes, and for materials that read other objects.

  static AttributeNeeds of(std::span<const Shared<shader::CompiledMaterial>> materials,
                           const std::vector<shader::AttributeKey>& keys);
  bool operator==(const AttributeNeeds&) const = default;
};

struct MeshAttributes {
  const kernel::Mesh* device_meshes;
  const kernel::Attribute* device_table;
};

// The attributes that each mesh's materials read, and the indices that lead to them.
class AttributeStore {
 public:
  static constexpr const char* kActivity = "Uploading attributes";
  struct Inputs {
    Shared<geometry::InstanceTable> instances;
    AttributeNeeds needs;
    BlenderVersion version;
    bool operator==(const Inputs&) const = default;
  };

  explicit AttributeStore(Device& device)
      : device_(device), records_(device, "meshes"), table_(device, "attributes") {}

  MeshAttributes make(const Inputs& in, const std::stop_token& stop);

 private:
  // One attribute of one mesh.
  struct Upload {
    struct Inputs {
      Shared<geometry::Geometry> geometry;
      shader::AttributeKey key;
      BlenderVersion version;
      bool operator==(const Inputs&) const = default;
    };

    Buffer values;

    explicit Upload(Device& device) : values(device, "attributes") {}
    kernel::Attribute make(const Inputs& in, const std::stop_token& stop);
  };
  struct MeshData {
    Buffer corners, vertices, faces, velocities;
    std::map<shader::AttributeKey, Product<Upload>> attributes;

    explicit MeshData(Device& device)
        : corners(device, "meshes"),
          vertices(device, "meshes"),
          faces(device, "meshes"),
          velocities(device, "attributes") {}
    kernel::Flow flow_of(const geometry::Geometry& geometry);
    void upload_indices(const geometry::Mesh& mesh, kernel::Domain domain);
  };

  Device& device_;
  std::map<Shared<geometry::Geometry>, MeshData> meshes_;
  Buffer records_, table_;
};

}  // namespace kiln
