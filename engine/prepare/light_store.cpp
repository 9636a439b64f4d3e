#include "engine/prepare/light_store.h"

#include <algorithm>

#include "engine/geometry/kernel_types.h"

namespace kiln {
namespace {

light::Emission emission_of(const Materials& materials, uint32_t index) {
  const kernel::Material& record = materials.linked.materials[index];
  const auto has = [&](uint32_t flag) { return (record.programs.flags & flag) != 0; };
  return {.material = index,
          .is_constant = has(kernel::kConstantEmission),
          .is_sampled_front = has(kernel::kSampledFront),
          .is_sampled_back = has(kernel::kSampledBack),
          .radiance = from_kernel(record.emission.radiance)};
}

}  // namespace

std::vector<light::EmittingObject> EmitterFinder::make(const Inputs& in,
                                                       const std::stop_token& /*stop*/) {
  const Materials& materials = *in.materials;
  std::vector<light::EmittingObject> found;
  std::vector<light::Emission> slots;
  for (const geometry::PlacedObject& placed : in.instances->placed) {
    const scene::Object& object = *placed.object;
    Shared<scene::Light> lamp;
    slots.clear();
    if (object.light != scene::kNoId) {
      lamp = in.lamps->at(object.light);
      if (lamp->material != scene::kNoId && !lamp->portal) {
        if (!materials.has(lamp->material, kernel::kEmissive)) continue;
        slots.push_back(emission_of(materials, materials.indices.at(lamp->material)));
      }
    } else {
      for (const uint32_t index : in.instances->materials_of(placed))
        slots.push_back(emission_of(materials, index));
      if (placed.mesh == kernel::kNone || std::ranges::none_of(slots, &light::Emission::is_sampled))
        continue;
    }
    std::vector<uint32_t> flags(object.transforms.size());
    for (size_t i = 0; i < flags.size(); ++i)
      flags[i] = in.instances->instances[placed.first_instance + i].surface.flags;
    found.push_back({.name = object.name,
                     .visibility = object.visibility & scene::kAllRays,
                     .light_sets = object.light_sets,
                     .first_instance = placed.first_instance,
                     .transforms = object.transforms,
                     .instance_flags = std::move(flags),
                     .lamp = lamp,
                     .primitives = lamp ? nullptr : in.instances->meshes[placed.mesh].primitives,
                     .slots = slots});
  }
  return found;
}

StoredLights LightStore::make(const Inputs& in, const std::stop_token& /*stop*/) {
  const light::Lights lights = build_lights(in);
  kernel::LightsView view = {};
  view.emitters = emitters_.upload(lights.emitters);
  view.tree = tree_.upload(lights.tree);
  view.cycles_tree = cycles_tree_.upload(lights.cycles_tree);
  view.mesh_lights = mesh_lights_.upload(lights.mesh_lights);
  view.triangle_emitters = triangle_emitters_.upload(lights.triangle_emitters);
  view.portals = portals_.upload(lights.portals);
  view.portal_count = lights.portals.size();
  view.sun_count = lights.sun_count;
  view.distant_count = lights.distant_count;
  view.lamp_visibility = lights.lamp_visibility;
  return {view, lights.warning};
}

}  // namespace kiln
