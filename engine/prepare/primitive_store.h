#pragma once

#include "engine/device/packed_array.h"
#include "engine/geometry/instances.h"
#include "engine/prepare/mesh_shaper.h"

namespace kiln {

struct StoredGeometries {
  std::map<scene::Id, geometry::StoredGeometry> meshes;
  const kernel::Primitive* device_primitives = nullptr;
  const kernel::Vertex* device_vertices = nullptr;
};

// The primitives and vertices that shading reads. Each mesh's are made and uploaded once.
class PrimitiveStore {
 public:
  static constexpr const char* kActivity = "Uploading geometry";
  struct Inputs {
    Shared<Geometries> geometries;
    bool leaves_room;
    bool operator==(const Inputs&) const = default;
  };

  explicit PrimitiveStore(Device& device)
      : primitives_(device, "triangles"), vertices_(device, "vertices") {}

  StoredGeometries make(const Inputs& in, const std::stop_token& stop);

 private:
  std::map<Shared<geometry::Geometry>, Shared<geometry::Primitives>> made_;
  PackedArray<kernel::Primitive> primitives_;
  PackedArray<kernel::Vertex> vertices_;
};

}  // namespace kiln
