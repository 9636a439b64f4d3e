#include "engine/light/emitters.h"

#include <algorithm>

#include "engine/geometry/instances.h"
#include "engine/geometry/kernel_types.h"
#include "engine/light/cycles_light_tree.h"
#include "engine/light/lamps.h"
#include "kernel/geometry/primitive.h"

namespace kiln::light {
namespace {

using kernel::Emitter;
using kernel::EmitterKind;

// Triangles beyond this many are found by scattered rays alone.
constexpr size_t kMaxTriangleEmitters = 1 << 23;
constexpr uint32_t kLitRays =
    scene::kDiffuse | scene::kGlossy | scene::kTransmission | scene::kVolumeScatter;

// The light tree has one bit for each two sets.
uint32_t unlit_sets(const EmittingObject& object) {
  return ~uint32_t(object.light_sets | object.light_sets >> 32);
}

// Nothing for one without area.
std::optional<Emitter::Shape> triangle_shape(const geometry::Primitives& mesh, uint32_t primitive,
                                             const kernel::Transform& to_world, uint32_t flags) {
  const kernel::Primitive::Corners& corners = mesh.records[primitive].corners;
  const kernel::float3 a = mesh.vertices[corners.a].position;
  const auto edge_to = [&](uint32_t vertex) {
    const kernel::float3 end = mesh.vertices[vertex].position;
    return (flags & kernel::kMerged) != 0
               ? merged_position(to_world, end) - merged_position(to_world, a)
               : transform_direction(to_world, end - a);
  };
  Emitter::Shape shape = {};
  shape.primitive = primitive;
  shape.position = merged_position(to_world, a);
  shape.u = edge_to(corners.b);
  shape.v = edge_to(corners.c);
  shape.axis =
      normalize_or(cross(shape.u, shape.v), {}) * ((flags & kernel::kMirrored) != 0 ? -1.0f : 1.0f);
  if (is_zero(shape.axis) || !is_finite(shape.axis)) return std::nullopt;
  return shape;
}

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
    for (const EmittingObject& object : *sources_.objects) {
      if (object.primitives) add_mesh(object);
    }
    lights_.needs_cycles_tree = sources_.cycles_uses_tree && sources_.needs_cycles_pdf;
    if (!sources_.cycles_uses_tree) set_flat_probabilities(lights_);
    return std::move(lights_);
  }

 private:
  // Applies the material to an emitter's radiance, or leaves that to its emission program.
  void add(Emitter emitter, const Emission& emission) {
    const kernel::float3 radiance = emitter.source.radiance * to_kernel(emission.radiance);
    emitter.source.material = emission.material;
    if (emission.is_constant) {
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
        emitter->beam.unlit_sets = unlit_sets(object);
        const bool hit_by_rays = (emitter->head.flags & kernel::kHitByRays) != 0;
        if (suns && !hit_by_rays) emitter->head.flags &= ~scene::kCamera;
        if (!suns && (light.type == scene::LightType::Area || light.radius > 0)) {
          lights_.lamp_visibility |=
              object.visibility & (scene::kCamera | (hit_by_rays ? kLitRays : 0));
        }
        if (object.slots.empty()) {
          add(*emitter, average(abs(emitter->source.radiance)));
        } else {
          add(*emitter, object.slots[0]);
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
                         (sources_.world_casts_shadow ? kernel::kCastsShadow : 0U);
    emitter.head.max_bounces = sources_.world_max_bounces;
    emitter.source.radiance = kernel::splat(1);
    emitter.shape.u.x = kernel::kPi * radiance.mean;
    emitter.shape.instance = emitter.shape.primitive = kernel::kNone;
    add(emitter, radiance.mean);
  }

  void add_mesh(const EmittingObject& object) {
    lights_.first_triangles.resize(object.first_instance + object.transforms.size(), kernel::kNone);
    if ((object.visibility & kLitRays) == 0) return;
    for (uint32_t i = 0; i < object.transforms.size(); ++i) {
      if ((object.instance_flags[i] & (kernel::kSegments | kernel::kVanished)) != 0) continue;
      if (lights_.triangle_emitters.size() + object.primitives->count() > kMaxTriangleEmitters) {
        lights_.warning = "Object \"" + object.name +
                          "\" is not sampled as a light, since the scene's mesh lights have more "
                          "than 8 million triangles. It is noisier, and clamps may dim it";
        return;
      }
      lights_.first_triangles[object.first_instance + i] = lights_.triangle_emitters.size();
      for (uint32_t triangle = 0; triangle < object.primitives->count(); ++triangle)
        lights_.triangle_emitters.push_back(add_triangle(object, i, triangle));
    }
  }

  // Returns its emitter, or kNone.
  uint32_t add_triangle(const EmittingObject& object, uint32_t copy, uint32_t triangle) {
    const size_t slot = object.primitives->records[triangle].corners.label.slot();
    const Emission& emission = object.slots[std::min(slot, object.slots.size() - 1)];
    const uint32_t flags = object.instance_flags[copy];
    // An emission program would be run on the triangle as it is in the middle of the shutter's
    // time.
    if (!emission.is_sampled() || (!emission.is_constant && (flags & kernel::kBlurred) != 0))
      return kernel::kNone;
    const std::optional<Emitter::Shape> shape =
        triangle_shape(*object.primitives, triangle, to_kernel(object.transforms[copy]), flags);
    if (!shape) return kernel::kNone;

    Emitter emitter = {};
    emitter.head.kind = EmitterKind::Triangle;
    emitter.head.flags = object.visibility | kernel::kHitByRays | kernel::kCastsShadow |
                         (emission.is_sampled_front ? kernel::kEmitsFront : 0U) |
                         (emission.is_sampled_back ? kernel::kEmitsBack : 0U);
    emitter.head.max_bounces = kernel::kNone;
    emitter.source.radiance = kernel::splat(1);
    emitter.shape = *shape;
    emitter.shape.instance = object.first_instance + copy;
    emitter.beam.unlit_sets = unlit_sets(object);
    add(emitter, emission);
    return lights_.emitters.size() - 1;
  }

  const LightSources& sources_;
  Lights lights_;
};

}  // namespace

Lights gather_lights(const LightSources& sources) { return Gatherer(sources).run(); }

}  // namespace kiln::light
