#pragma once

#include "engine/prepare/acceleration.h"
#include "engine/prepare/bake_store.h"
#include "engine/prepare/cached_images.h"
#include "engine/prepare/features.h"
#include "engine/prepare/light_store.h"
#include "engine/prepare/majorant_store.h"
#include "engine/prepare/object_options_store.h"
#include "engine/prepare/property_store.h"
#include "engine/prepare/shading_tier.h"
#include "engine/prepare/shutter_store.h"
#include "engine/prepare/steps.h"
#include "engine/prepare/table_stores.h"
#include "engine/prepare/world_mapper.h"
#include "engine/schedule/frame_device.h"
#include "engine/schedule/options.h"

namespace kiln {

// All the products of a scene on one device, and the one place that gives each its inputs.
class DeviceScene {
 public:
  // `decoder` must have been started on each scene before its update.
  DeviceScene(FrameDevice& target, const TextureDecoder& decoder);

  // After an exception, the next call does what was left undone.
  PreparedScene update(const scene::Scene& scene, const RenderOptions& options, Steps& steps);

 private:
  struct Update;

  void prepare_geometry(Update& now);
  AccelerationBuilder::Inputs traced_scene(const Update& now) const;
  void choose_stages(Update& now, kernel::Shapes shapes);
  void offer_programs(Update& now);
  void load_kernels(Update& now);
  void prepare_shading(Update& now);
  void prepare_lights(Update& now);
  void probe_volumes(Update& now);

  FrameDevice& target_;
  HostShading host_shading_;
  Shared<scene::Items<scene::Mesh>> given_meshes_;
  Shared<scene::Items<scene::Material>> given_materials_;
  Shared<scene::Items<scene::Light>> given_lamps_;
  Shared<scene::Items<scene::Object>> given_objects_;

  Product<CachedImageFinder> cached_images_;
  Product<MaterialStore> materials_{target_.device};
  Product<ShapePlanner> recipes_;
  Product<MeshShaper> shapes_{host_shading_};
  Product<PrimitiveStore> primitives_{target_.device};
  Product<InstanceStore> instances_{target_.device};
  Product<AccelerationBuilder> acceleration_{*target_.tracer};
  Product<CutoutReader> cutouts_{*target_.tracer};
  Product<ObjectFeatureFinder> object_features_;
  Product<ShadingTier> programs_{target_.device};
  Product<AttributeStore> attributes_{target_.device};
  Product<PropertyStore> properties_{target_.device};
  Product<TextureStore> textures_;
  Product<EnergyTableStore> energy_{target_.device};
  Product<PixelFilterStore> filter_{target_.device};
  Product<JitterStore> jitter_{target_.device};
  Product<VolumeSurvey> volumes_;
  Product<MajorantStore> majorants_{target_.device};
  Product<ObjectOptionsStore> object_options_{target_.device};
  Product<WorldMapper> world_{target_.device, target_.wavefront};
  Product<EmitterFinder> emitters_;
  Product<LightStore> lights_{target_.device};
  ShutterStore shutter_{target_.device};
  BakeStore bake_{target_.device};
  Buffer sobol_{target_.device, "the sampler"};
};

}  // namespace kiln
