#pragma once

#include "kernel/data/bake.h"
#include "kernel/data/bytecode.h"
#include "kernel/data/geometry.h"
#include "kernel/data/lights.h"
#include "kernel/data/material.h"
#include "kernel/data/object_options.h"
#include "kernel/data/primitives.h"
#include "kernel/data/settings.h"
#include "kernel/data/tables.h"
#include "kernel/data/texture_cache.h"
#include "kernel/data/tracer.h"
#include "kernel/data/volume.h"

namespace kiln::kernel {

// The whole scene as kernels see it. Pointers are the device's.
struct SceneView {
  TracerView tracer;
  GeometryView geometry;
  const Instance* instances;
  const Object* objects;
  const Mesh* meshes;
  const Attribute* attributes;  // `attribute_count` for each mesh.
  uint32_t attribute_count;
  uint32_t material_flags;     // The union over all surfaces.
  const Property* properties;  // `attribute_count` for the world, and then for each object.
  const float4* property_values;

  const uint32_t* slot_materials;
  const Material* materials;
  const CodeBlock* code;
  const float4* node_tables;
  const Image* images;
  uint32_t sort_key_count;

  LightsView lights;
  ObjectOptionsView object_options;
  MajorantsView majorants;
  Camera camera;
  Shutter shutter;
  Integrator integrator;
  const EnergyTables* energy;
  const SobolTable* sobol;
  TextureCacheView texture_cache;
  BakeView bake;
};

}  // namespace kiln::kernel
