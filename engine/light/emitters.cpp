#include "engine/light/emitters.h"

#include "engine/base/tasks.h"
#include "engine/geometry/instances.h"
#include "engine/geometry/kernel_types.h"
#include "engine/light/cycles_light_tree.h"
#include "engine/light/lamps.h"
#include "engine/light/light_tree.h"
#include "engine/light/mesh_lights.h"

namespace kiln::light {
namespace {

using kernel::Emitter;
using kernel::EmitterKind;

// Adds the emitters that are no meshes.
class Gatherer {
 public:
  explicit Gatherer(const LightSources& sources) : sources_(sources) {}

  Lights run() {
    add_lamps(true);
    lights_.sun_count = lights_.emitters.size();
    add_portals();
    if (sources_.world_radiance.mean > 0) {
      add_world(sources_.world_radiance);
    } else if (!lights_.portals.empty()) {
      add_world({sources_.world_estimate, sources_.world_estimate});
    }
    lights_.distant_count = lights_.emitters.size();
    add_lamps(false);
    return std::move(lights_);
  }

 private:
  void add_portals() {
    if (!(sources_.world_radiance.mean > 0 || sources_.world_estimate > 0)) return;
    for (const EmittingObject& object : *sources_.objects) {
      if (!object.lamp || !object.lamp->portal) continue;
      scene::Light light = *object.lamp;
      light.type = scene::LightType::Area;
      light.strength = {1, 1, 1};
      light.spread = scene::Light().spread;
      for (const scene::Matrix& to_world : object.transforms) {
        if (const auto portal = lamp_emitter(light, geometry::placed_at(to_world), 0))
          lights_.portals.push_back(*portal);
      }
    }
  }

  void add_lamps(bool suns) {
    for (const EmittingObject& object : *sources_.objects) {
      if (!object.lamp) continue;
      const scene::Light& light = *object.lamp;
      if ((light.type == scene::LightType::Sun) != suns || light.portal) continue;
      for (uint32_t i = 0; i < object.transforms.size(); ++i) {
        std::optional<Emitter> emitter =
            lamp_emitter(light, geometry::placed_at(object.transforms[i]), object.visibility);
        if (!emitter) continue;
        emitter->shape.instance = object.first_instance + i;
        emitter->beam.unlit_sets = object.unlit_sets();
        const bool hit_by_rays = (emitter->head.flags & kernel::kHitByRays) != 0;
        if (suns && !hit_by_rays) emitter->head.flags &= ~scene::kCamera;
        if (!suns && (light.type == scene::LightType::Area || light.radius > 0)) {
          lights_.lamp_visibility |=
              object.visibility & (scene::kCamera | (hit_by_rays ? kLitRays : 0));
        }
        if (object.slots.empty()) {
          lights_.add(*emitter, average(abs(emitter->source.radiance)));
        } else {
          lights_.add(*emitter, object.slots[0]);
        }
      }
    }
  }

  void add_world(const WorldRadiance& radiance) {
    // Cycles multiplies by the estimate of the world's emission, as it does for any lamp's.
    lights_.cycles_world_radiance = radiance.as_cycles_counts * sources_.world_estimate;
    Emitter emitter = {};
    emitter.head.kind = EmitterKind::World;
    emitter.head.flags = sources_.world_visibility | kernel::kHitByRays | kernel::kVaries |
                         (sources_.world_casts_shadow ? kernel::kCastsShadow : 0U) |
                         (sources_.world_casts_caustics ? kernel::kCastsCaustics : 0U);
    emitter.head.max_bounces = sources_.world_max_bounces;
    emitter.source.radiance = kernel::splat(1);
    emitter.shape.u.x = kernel::kPi * radiance.mean;
    emitter.shape.instance = emitter.shape.primitive = kernel::kNone;
    lights_.add(emitter, radiance.mean);
  }

  const LightSources& sources_;
  Lights lights_;
};

}  // namespace

void Lights::add(Emitter emitter, const Emission& emission) {
  const kernel::float3 radiance = emitter.source.radiance * to_kernel(emission.radiance);
  emitter.source.material = emission.material;
  if (emission.is_constant) {
    emitter.source.radiance = radiance;
  } else {
    emitter.head.flags |= kernel::kVaries;
  }
  add(emitter, average(abs(radiance)));
}

void Lights::add(Emitter emitter, float its_brightness) {
  if (emitter.head.kind == EmitterKind::Sun) {
    const float radius = emitter.shape.radius;
    emitter.shape.u.x = its_brightness * (radius > 0 ? kernel::kTwoPi * radius : 1.0f);
  }
  emitters.push_back(emitter);
  brightness.push_back(its_brightness);
}

void build_trees(Lights& lights, const LightSources& sources, size_t triangles_in_all) {
  if (!sources.cycles_uses_tree) set_flat_probabilities(lights);
  // They write different fields of the emitters.
  parallel_for_each(
      sources.cycles_uses_tree && sources.needs_cycles_pdf ? 2 : 1, 1, [&](size_t task) {
        if (task == 0) {
          lights.tree = build_light_tree(lights.emitters, lights.brightness, lights.distant_count);
        } else {
          lights.cycles_tree = build_cycles_tree(lights, triangles_in_all);
        }
      });
}

Lights build_lights(const LightSources& sources, const EmitterLimits& limits) {
  Lights lights = Gatherer(sources).run();
  const size_t without_meshes = lights.emitters.size();
  const MeshLights meshes(sources, limits);
  meshes.add_instances(lights);
  build_trees(lights, sources, lights.emitters.size() - without_meshes);
  meshes.append_shared(lights);
  return lights;
}

}  // namespace kiln::light
