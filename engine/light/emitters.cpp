#include "engine/light/emitters.h"

#include <algorithm>

#include "engine/light/lamps.h"
#include "engine/light/odds_tree.h"

namespace kiln::light {
namespace {

using kernel::Emitter;
using kernel::EmitterKind;

// Triangles beyond this many are found by scattered rays alone.
constexpr size_t kMaxTriangleEmitters = 1 << 23;
constexpr uint32_t kSampled = kernel::kSampledFront | kernel::kSampledBack;
constexpr uint32_t kLitRays =
    scene::kDiffuse | scene::kGlossy | scene::kTransmission | scene::kVolumeScatter;

// The light tree has one bit for each two sets.
uint32_t unlit_sets(const scene::Object& object) {
  return ~uint32_t(object.light_sets | object.light_sets >> 32);
}

class Gatherer {
 public:
  Gatherer(const LightSources& sources, geometry::InstanceTable& table)
      : sources_(sources), table_(table) {}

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
    add_meshes();

    const scene::Settings& settings = sources_.scene.settings;
    lights_.needs_odds_tree =
        settings.light_tree && (clamps(settings) || sources_.weighs_as_cycles);
    if (!settings.light_tree) set_flat_odds(lights_);
    return std::move(lights_);
  }

 private:
  // Applies the material to an emitter's radiance, or leaves that to its emission program.
  void add(Emitter emitter, uint32_t material_index) {
    const kernel::Material& material = sources_.materials[material_index];
    const kernel::float3 radiance = emitter.source.radiance * material.emission.radiance;
    emitter.source.material = material_index;
    if ((material.programs.flags & kernel::kConstantEmission) != 0) {
      emitter.source.radiance = radiance;
    } else {
      emitter.head.flags |= kernel::kVaries;
    }
    add(emitter, average(abs(radiance)));
  }

  void add(Emitter emitter, float brightness) {
    if (emitter.head.kind == EmitterKind::Sun) {
      emitter.shape.u.x =
          brightness * (emitter.shape.radius > 0 ? kernel::kTwoPi * emitter.shape.radius : 1.0f);
    }
    lights_.emitters.push_back(emitter);
    lights_.brightness.push_back(brightness);
  }

  void add_portals() {
    if (!(sources_.world_radiance.mean > 0 || sources_.world_estimate > 0)) return;
    for (const auto& [object, first_instance, mesh] : table_.placed) {
      if (object->light == scene::kNoId || !sources_.scene.lights.at(object->light)->portal)
        continue;
      scene::Light light = *sources_.scene.lights.at(object->light);
      light.type = scene::LightType::Area;
      light.strength = {1, 1, 1};
      light.spread = scene::Light().spread;
      for (uint32_t i = first_instance; i < first_instance + object->transforms.size(); ++i) {
        if (const std::optional<Emitter> portal = lamp_emitter(light, table_.instances[i], 0))
          lights_.portals.push_back(*portal);
      }
    }
  }

  void add_lamps(bool suns) {
    for (const auto& [object, first_instance, mesh] : table_.placed) {
      if (object->light == scene::kNoId) continue;
      const scene::Light& light = *sources_.scene.lights.at(object->light);
      if ((light.type == scene::LightType::Sun) != suns || light.portal) continue;
      const uint32_t material = sources_.material_indices.at(light.material);
      const bool has_nodes = light.material != scene::kNoId;
      if (has_nodes && (sources_.materials[material].programs.flags & kernel::kEmissive) == 0)
        continue;

      for (uint32_t i = first_instance; i < first_instance + object->transforms.size(); ++i) {
        std::optional<Emitter> emitter =
            lamp_emitter(light, table_.instances[i], object->visibility & scene::kAllRays);
        if (!emitter) continue;
        emitter->shape.instance = i;
        emitter->beam.unlit_sets = unlit_sets(*object);
        const bool hit_by_rays = (emitter->head.flags & kernel::kHitByRays) != 0;
        if (suns && !hit_by_rays) emitter->head.flags &= ~scene::kCamera;
        if (!suns && (light.type == scene::LightType::Area || light.radius > 0)) {
          lights_.lamp_visibility |=
              object->visibility & (scene::kCamera | (hit_by_rays ? kLitRays : 0));
        }
        if (has_nodes) {
          add(*emitter, material);
        } else {
          add(*emitter, average(abs(emitter->source.radiance)));
        }
      }
    }
  }

  void add_world(const WorldRadiance& radiance) {
    // Cycles multiplies by the estimate of the world's emission, as it does for any lamp's.
    lights_.cycles_world_radiance = radiance.as_cycles_counts * sources_.world_estimate;
    const scene::World& world = sources_.scene.world;
    Emitter emitter = {};
    emitter.head = {EmitterKind::World,
                    world.visibility | kernel::kHitByRays | kernel::kVaries |
                        (world.cast_shadow ? kernel::kCastsShadow : 0U),
                    world.max_bounces, 0};
    emitter.source.radiance = kernel::splat(1);
    emitter.shape.u.x = kernel::kPi * radiance.mean;
    emitter.shape.instance = emitter.shape.triangle = kernel::kNone;
    add(emitter, radiance.mean);
  }

  void add_meshes() {
    bool any_merged = false;
    for (const auto& [object, first_instance, mesh] : table_.placed) {
      if (mesh == kernel::kNone || object->transforms.empty()) continue;
      const kernel::Instance::Surface& surface = table_.instances[first_instance].surface;
      const bool is_light =
          (object->visibility & kLitRays) != 0 &&
          std::ranges::any_of(std::span(table_.slot_materials)
                                  .subspan(surface.first_material, surface.last_slot + 1),
                              [&](uint32_t material) { return is_sampled(material); });
      const size_t triangles = table_.meshes[mesh]->triangle_corners.size();
      for (uint32_t i = first_instance; i < first_instance + object->transforms.size(); ++i) {
        kernel::Instance& instance = table_.instances[i];
        instance.identity.first_emitter = kernel::kNone;
        if (!is_light || (instance.surface.flags & (kernel::kPieces | kernel::kVanished)) != 0)
          continue;
        if (lights_.triangle_emitters.size() + triangles > kMaxTriangleEmitters) {
          lights_.warning = "Object \"" + object->name +
                            "\" is not sampled as a light, since the scene's mesh lights have more "
                            "than 8 million triangles. It is noisier, and clamps may dim it";
          continue;
        }
        instance.identity.first_emitter = lights_.triangle_emitters.size();
        lights_.triangle_emitters.resize(lights_.triangle_emitters.size() + triangles,
                                         kernel::kNone);
        if ((instance.surface.flags & kernel::kMerged) != 0) {
          any_merged = true;
        } else {
          add_triangles(sources_.meshes[mesh], i);
        }
      }
    }
    if (any_merged) add_triangles(sources_.merged, kernel::kNone);
  }

  bool is_sampled(uint32_t material) const {
    return (sources_.materials[material].programs.flags & kSampled) != 0;
  }

  // `owner` is kNone for merged triangles, which name their own.
  void add_triangles(const TriangleRun& run, uint32_t owner) {
    for (uint32_t i = 0; i < run.triangles.size(); ++i) {
      const kernel::Triangle& triangle = run.triangles[i];
      const uint32_t index = owner != kernel::kNone ? owner : triangle.instance;
      const kernel::Instance& instance = table_.instances[index];
      if (instance.identity.first_emitter == kernel::kNone) continue;
      const uint32_t material =
          table_.slot_materials[instance.surface.first_material +
                                std::min(triangle.slot(), instance.surface.last_slot)];
      // An emission program would be run on the triangle as it is in the middle of the shutter's
      // time.
      const bool varies =
          (sources_.materials[material].programs.flags & kernel::kConstantEmission) == 0;
      if (!is_sampled(material) || (varies && (instance.surface.flags & kernel::kBlurred) != 0))
        continue;

      Emitter emitter = {};
      kernel::Emitter::Shape& shape = emitter.shape;
      shape = {
          triangle.a, index, triangle.b - triangle.a, run.first + i, triangle.c - triangle.a, 0,
          {},         0};
      if (owner != kernel::kNone) {
        shape.position = transform_point(instance.to_world, shape.position);
        shape.u = transform_direction(instance.to_world, shape.u);
        shape.v = transform_direction(instance.to_world, shape.v);
      }
      shape.axis = normalize_or(cross(shape.u, shape.v), {}) *
                   ((instance.surface.flags & kernel::kMirrored) != 0 ? -1.0f : 1.0f);
      if (is_zero(shape.axis) || !is_finite(shape.axis)) continue;

      const uint32_t sides = sources_.materials[material].programs.flags;
      emitter.head = {EmitterKind::Triangle,
                      table_.objects[instance.identity.object].visibility | kernel::kHitByRays |
                          kernel::kCastsShadow |
                          ((sides & kernel::kSampledFront) != 0 ? kernel::kEmitsFront : 0U) |
                          ((sides & kernel::kSampledBack) != 0 ? kernel::kEmitsBack : 0U),
                      kernel::kNone, 0};
      emitter.source.radiance = kernel::splat(1);
      emitter.beam.unlit_sets = unlit_sets(*table_.placed[instance.identity.object].object);
      lights_.triangle_emitters[instance.identity.first_emitter + triangle.primitive] =
          lights_.emitters.size();
      add(emitter, material);
    }
  }

  const LightSources& sources_;
  geometry::InstanceTable& table_;
  Lights lights_;
};

}  // namespace

Lights gather_lights(const LightSources& sources, geometry::InstanceTable& table) {
  return Gatherer(sources, table).run();
}

}  // namespace kiln::light
