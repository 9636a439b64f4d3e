#include "engine/prepare/features.h"

#include <algorithm>

#include "engine/prepare/bake_store.h"
#include "engine/prepare/shutter_store.h"
#include "engine/scene/bake.h"

namespace kiln {
namespace {

using kernel::ShadingVariant;

// Whether some of a surface's lobes see a light of this visibility, and others do not.
bool is_partly_seen(uint32_t visibility) {
  constexpr uint32_t kLobes = kernel::kDiffuseRay | kernel::kGlossyRay | kernel::kTransmissionRay;
  return (visibility & kLobes) != 0 && (visibility & kLobes) != kLobes;
}

void add_programs(const Materials& materials, WaveFeatures& features) {
  for (const kernel::Material& material : materials.linked.materials) {
    const uint32_t flags = material.programs.flags;
    features.transparent_shadows |= kernel::dims_by_program(flags);
    features.varying_emitters |= (flags & kernel::kConstantEmission) == 0;
  }
  for (const auto& [id, index] : materials.indices) {
    const shader::CompiledMaterial& material = *materials.compiled[index];
    features.is_full |= material.surface.variant == ShadingVariant::Full;
    features.plain_shadows &= material.shadow.variant == ShadingVariant::Plain;
    features.plain_emitters &= material.emission.variant == ShadingVariant::Plain;
  }
}

// Whether a light sample may run a program that reads the texture cache, and so needs a footprint.
bool filters_light_samples(const FeatureSources& sources) {
  const Materials& materials = sources.materials;
  const auto is_cached = [&](scene::Id image) { return materials.cached_images->contains(image); };
  return std::ranges::any_of(sources.objects.surface_materials, [&](scene::Id id) {
    const shader::CompiledMaterial& material = *materials.of(id);
    const uint32_t flags = material.record.programs.flags;
    const bool is_sampled = (flags & (kernel::kSampledFront | kernel::kSampledBack)) != 0;
    return (kernel::dims_by_program(flags) ||
            (is_sampled && (flags & kernel::kConstantEmission) == 0)) &&
           std::ranges::any_of(material.resources.images, is_cached);
  });
}

// The other variants can bake only all the light of an opaque surface.
bool bake_needs_full_variant(const FeatureSources& sources) {
  const scene::Bake& bake = sources.scene.bake;
  if (!is_baking(bake)) return false;
  return omissions_of(bake) != 0 || !bake.seeds.empty() ||
         std::ranges::any_of(sources.scene.objects.at(bake.object)->materials, [&](scene::Id id) {
           return sources.materials.has(id, kernel::kTransparent);
         });
}

// A bake that drops only one of the two ways to find an emitter shows how they are weighed.
bool bake_shows_weights(const FeatureSources& sources) {
  const scene::Bake& bake = sources.scene.bake;
  return bakes(bake, scene::BakeType::Combined) && mode_of(bake) == kernel::BakeMode::Light &&
         (omissions_of(bake) & (kernel::kNoDirectLight | kernel::kNoEmission)) != 0;
}

}  // namespace

ObjectFeatures ObjectFeatureFinder::make(const Inputs& objects, const std::stop_token& /*stop*/) {
  ObjectFeatures needs;
  for (const auto& [id, object] : *objects) {
    const bool is_surface = object->mesh != scene::kNoId;
    if (is_surface) {
      needs.surface_materials.insert(object->materials.begin(), object->materials.end());
      if (object->materials.empty()) needs.surface_materials.insert(scene::kNoId);
    }
    needs.shadow_catchers |= is_surface && object->shadow_catcher;
    needs.caustic_casters |= is_surface && object->casts_caustics;
    needs.caustic_receivers |= is_surface && object->receives_caustics;
    needs.shadow_linking |= object->shadow_sets != kernel::kAllSets;
    needs.own_shadows |= is_surface && ((object->visibility & kernel::kShadowRay) == 0) !=
                                           ((object->visibility & kernel::kDiffuseRay) == 0);
    if (is_partly_seen(object->visibility)) {
      needs.partly_seen_lamps |= object->light != scene::kNoId;
      needs.partly_seen_materials.insert(object->materials.begin(), object->materials.end());
    }
    needs.object_options |=
        (is_surface && object->holdout) || object->light_sets != kernel::kAllSets;
  }
  needs.object_options |= needs.shadow_catchers || needs.shadow_linking;
  return needs;
}

bool blurs_voxels(const scene::Scene& scene) {
  return scene.settings.motion_blur && std::ranges::any_of(scene.meshes, [](const auto& entry) {
           return !entry.second->voxel_velocity.empty();
         });
}

bool has_shadow_caustics(const scene::Scene& scene, const ObjectFeatures& objects) {
  return objects.caustic_casters && objects.caustic_receivers &&
         (scene.world.shadow_caustics ||
          std::ranges::any_of(scene.lights | std::views::values, &scene::Light::shadow_caustics));
}

bool must_weigh_as_cycles(const FeatureSources& sources) {
  const auto emits = [&](scene::Id id) { return sources.materials.has(id, kernel::kEmissive); };
  const scene::World& world = sources.scene.world;
  return bake_shows_weights(sources) || has_shadow_caustics(sources.scene, sources.objects) ||
         sources.objects.own_shadows || sources.objects.partly_seen_lamps ||
         (sources.materials.all_flags & kernel::kTellsRaysApart) != 0 ||
         std::ranges::any_of(sources.objects.partly_seen_materials, emits) ||
         (is_partly_seen(world.visibility) && emits(world.material));
}

WaveFeatures choose_features(const FeatureSources& sources) {
  const scene::Settings& settings = sources.scene.settings;
  const PassPlan& passes = sources.passes;
  const auto any_material = [&](uint32_t flag) {
    return (sources.materials.all_flags & flag) != 0;
  };
  const bool has_portals =
      std::ranges::any_of(sources.scene.lights | std::views::values, &scene::Light::portal);
  WaveFeatures features;
  add_programs(sources.materials, features);
  for (const scene::Id id : sources.objects.surface_materials) {
    const bool is_plain = sources.materials.of(id)->surface.variant == ShadingVariant::Plain;
    (is_plain ? features.plain_surfaces : features.other_surfaces) = true;
  }
  features.texture_cache = !sources.materials.cached_images->empty();
  features.filters_light_samples = filters_light_samples(sources);
  features.cutouts = any_material(kernel::kCutout);
  features.subsurface = any_material(kernel::kHasSubsurface);
  features.volumes = any_material(kernel::kHasVolume);
  features.volume_programs =
      features.volumes && (any_material(kernel::kVolumeProgram) || sources.has_voxels);
  features.varying_emitters |=
      has_portals || (any_material(kernel::kWritesAovs) && !passes.aovs.empty());
  features.guides = passes.layers[kernel::kGuideAlbedo] > 0;
  features.clamps_by_tree = settings.light_tree && clamps(settings);
  features.lists_pixels = passes.lists_pixels;
  features.steers = passes.layers[kernel::kSteering] > 0;
  features.has_quarters = passes.layers[kernel::kQuarters] > 0;
  features.finds_motion = passes.layers[kernel::kFirstMotion] > 0;
  features.bakes = is_baking(sources.scene.bake);
  features.occlusion = passes.layers[kernel::kOcclusion] > 0 || settings.ao_added > 0;
  features.caustics = has_shadow_caustics(sources.scene, sources.objects);
  features.shapes = sources.shapes;
  features.timed_rays = sources.shapes == kernel::Shapes::Moving || camera_blurs(sources.scene) ||
                        blurs_voxels(sources.scene);
  features.is_full |= has_portals || features.filters_light_samples ||
                      must_weigh_as_cycles(sources) || features.volumes || features.occlusion ||
                      settings.ao_bounces > 0 || features.shapes != kernel::Shapes::Triangles ||
                      sources.objects.object_options || passes.needs_full_variant() ||
                      bake_needs_full_variant(sources);
  features.casts_rays = casts_rays(sources.scene.bake, sources.materials);
  if (!features.casts_rays) {
    features.cutouts = features.transparent_shadows = features.clamps_by_tree = false;
    features.caustics = features.subsurface = features.volumes = features.volume_programs = false;
  }
  // Two lists read the paths twice, which costs what the plain kernel saves over the usual one.
  if (!features.is_full && features.other_surfaces) features.plain_surfaces = false;
  return features;
}

}  // namespace kiln
