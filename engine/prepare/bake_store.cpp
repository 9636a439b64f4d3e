#include "engine/prepare/bake_store.h"

#include <algorithm>

#include "engine/base/tasks.h"
#include "engine/scene/bake.h"
#include "engine/scene/check_fields.h"
#include "engine/scene/validate.h"

namespace kiln {
namespace {

using kernel::BakeMode;

void check_triangles(const scene::Bake& bake, const std::string& name, size_t count) {
  parallel_for_each(bake.triangles.size(), size_t{1} << 20, [&](size_t texel) {
    const uint32_t triangle = bake.triangles[texel];
    if (triangle < count || triangle == kernel::kNone) return;
    scene::refuse("The bake of " + scene::label("object", name),
                  "a texel lies on triangle " + std::to_string(triangle) + ", but there are " +
                      std::to_string(count) + " triangles");
  });
}

}  // namespace

kernel::BakeView BakeStore::upload(const scene::Scene& scene,
                                   const geometry::InstanceTable& instances) {
  const scene::Bake& bake = scene.bake;
  if (!is_baking(bake)) {
    for (Buffer* buffer : {&triangles_, &weights_, &differentials_, &seeds_}) buffer->free();
    return {};
  }
  const auto placed = std::ranges::find(instances.placed, bake.object, &geometry::PlacedObject::id);
  check_triangles(bake, placed->object->name, instances.meshes[placed->mesh].primitives->count());
  return {.mode = mode_of(bake),
          .omissions = omissions_of(bake),
          .instance = placed->first_instance,
          .from_camera = bake.from_camera,
          .width = scene.settings.width,
          .triangles = triangles_.upload(bake.triangles),
          .weights = reinterpret_cast<const kernel::float2*>(weights_.upload(bake.weights)),
          .differentials =
              reinterpret_cast<const kernel::float4*>(differentials_.upload(bake.differentials)),
          .seeds = seeds_.upload(bake.seeds)};
}

BakeMode mode_of(const scene::Bake& bake) {
  if (!is_baking(bake)) return BakeMode::None;
  switch (bake.type) {
    case scene::BakeType::AmbientOcclusion: return BakeMode::Occlusion;
    case scene::BakeType::Normal: return BakeMode::Normal;
    case scene::BakeType::Position: return BakeMode::Position;
    case scene::BakeType::Environment: return BakeMode::Environment;
    default:
      return (contributions_of(bake) & (scene::kDirect | scene::kIndirect)) != 0
                 ? BakeMode::Light
                 : BakeMode::Surface;
  }
}

uint32_t omissions_of(const scene::Bake& bake) {
  const uint32_t lacking = is_baking(bake) ? ~contributions_of(bake) : 0;
  const auto if_lacking = [&](uint32_t contribution, uint32_t omission) {
    return (lacking & contribution) != 0 ? omission : 0;
  };
  return if_lacking(scene::kDirect, kernel::kNoDirectLight) |
         if_lacking(scene::kDiffuseLobes, kernel::kNoDiffuse) |
         if_lacking(scene::kGlossyLobes, kernel::kNoGlossy) |
         if_lacking(scene::kTransmissionLobes, kernel::kNoTransmission) |
         if_lacking(scene::kEmission, kernel::kNoEmission);
}

bool casts_rays(const scene::Bake& bake, const Materials& materials) {
  // A path goes on through a surface that only bounds a volume.
  return mode_of(bake) < BakeMode::Surface ||
         (materials.all_flags & (kernel::kCastsRays | kernel::kOnlyVolume)) != 0;
}

}  // namespace kiln
