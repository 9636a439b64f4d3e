#pragma once

// Interpolates the attributes of meshes, and looks up those of objects.

#include "kernel/geometry/curve.h"

namespace kiln::kernel {

struct AttributeValue {
  float4 value;  // A scalar fills x, y and z. Missing components are 0, and a missing w is 1.
  uint32_t components;  // 0 when there is no such attribute.
};

KERNEL_FN float4 attribute_element(const Attribute& attribute, uint32_t index) {
  const float* element = attribute.values + uint64_t(index) * attribute.components;
  const float x = load(element);
  if (attribute.components == 1) return {x, x, x, 1};
  return {x, load(element + 1), attribute.components > 2 ? load(element + 2) : 0.0f,
          attribute.components > 3 ? load(element + 3) : 1.0f};
}

template <Shapes kShapes = Shapes::Curves>
KERNEL_FN AttributeValue read_attribute(const SceneView& scene, uint32_t id, uint32_t primitive,
                                        uint32_t instance, float u, float v) {
  if (primitive == kNone) return {};
  const uint32_t mesh_index = load(&scene.instances[instance].identity.mesh);
  const Attribute attribute = load(&scene.attributes[mesh_index * scene.attribute_count + id]);
  if (attribute.values == nullptr || attribute.domain == Domain::Voxel ||
      (kShapes != Shapes::Triangles && attribute.domain == Domain::SplatColor))
    return {};

  const Mesh& mesh = scene.meshes[mesh_index];
  uint3 at = {primitive, primitive, primitive};
  if (attribute.domain == Domain::Whole) {
    at = {};
  } else if (attribute.domain == Domain::Face) {
    const uint32_t* faces = load(&mesh.triangle_faces);
    if (faces != nullptr) at.x = at.y = at.z = load(faces + primitive);
  } else if (attribute.domain == Domain::TriangleCorner) {
    at = {3 * primitive, 3 * primitive + 1, 3 * primitive + 2};
  } else if (kShapes != Shapes::Triangles && attribute.domain == Domain::CurveVertex) {
    const uint32_t key = segment_of(scene, instance, primitive).key;
    at = {key, key + 1, key};
  } else if (kShapes != Shapes::Triangles && attribute.domain == Domain::Curve) {
    at.x = at.y = at.z = load(&primitive_of(scene, instance, primitive)->corners.c);
  } else {
    at = load(load(&mesh.triangle_corners) + primitive);
  }
  if (attribute.domain == Domain::Point) {
    const uint32_t* vertices = load(&mesh.corner_vertices);
    at = {load(vertices + at.x), load(vertices + at.y), load(vertices + at.z)};
  }
  return {interpolate(attribute_element(attribute, at.x), attribute_element(attribute, at.y),
                      attribute_element(attribute, at.z), u, v),
          attribute.components};
}

// An attribute of the instance, of its object or of the world; zero where none has it.
KERNEL_FN float4 read_property(const SceneView& scene, uint32_t id, uint32_t instance) {
  const uint32_t row = instance == kNone ? 0 : 1 + load(&scene.instances[instance].identity.object);
  const Property property = load(&scene.properties[row * scene.attribute_count + id]);
  return load(&scene.property_values[property.first + property.step * instance]);
}

}  // namespace kiln::kernel
