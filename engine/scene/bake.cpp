#include "engine/scene/bake.h"

#include "engine/scene/check_fields.h"
#include "engine/scene/validate.h"

namespace kiln::scene {

uint32_t contributions_of(const Bake& bake) {
  constexpr uint32_t kLight = kDirect | kIndirect;
  const uint32_t chosen = (bake.contributions & (kLight | kColor)) | kEmission;
  switch (bake.type) {
    case BakeType::Combined: return bake.contributions | kColor;
    case BakeType::Shadow: return kAllContributions;
    case BakeType::Diffuse: return chosen | kDiffuseLobes;
    case BakeType::Glossy: return chosen | kGlossyLobes;
    case BakeType::Transmission: return chosen | kTransmissionLobes;
    default: return kAllContributions & ~kLight;
  }
}

Settings settings_for(const Bake& bake, Settings settings) {
  settings.transparent_glass &= settings.transparent_film;
  settings.transparent_film = true;
  settings.motion_blur = false;
  if ((contributions_of(bake) & kIndirect) == 0) settings.max_bounces = settings.min_bounces = 0;
  if (bake.type != BakeType::Combined) settings.ao_added = 0;
  return settings;
}

void check_bake(const Scene& scene) {
  const Bake& bake = scene.bake;
  if (!is_baking(bake)) return;
  const auto found = scene.objects.find(bake.object);
  if (found == scene.objects.end())
    refuse("Bake", "its object " + std::to_string(bake.object) + " is not in the scene");
  const Object& object = *found->second;
  const std::string item = "The bake of " + label("object", object.name);
  const Mesh* mesh = object.mesh != kNoId ? scene.meshes.at(object.mesh).get() : nullptr;
  if (mesh == nullptr || mesh->triangle_corners.empty()) refuse(item, "it has no triangles");
  if (object.transforms.empty()) refuse(item, "it has no finite transform");
  if (mesh->cage || mesh->dicing_levels > 0)
    refuse(item, "dicing would change the triangles that texels name");
  const Settings& settings = scene.settings;
  if (bake.triangles.size() != size_t{settings.width} * settings.height) {
    refuse(item, std::to_string(bake.triangles.size()) + " texels do not make a frame of " +
                     std::to_string(settings.width) + " by " + std::to_string(settings.height));
  }
}

}  // namespace kiln::scene
