#pragma once

// Huang, Hullin and Hanika, "A Microfacet-based Hair Scattering Model", 2022: a rough dielectric
// cylinder. Both methods follow light from wall to wall at random. There is no density to be had,
// so, as in Cycles, 1 stands for it.

#include "kernel/closure/elliptic_fiber.h"
#include "kernel/closure/energy.h"
#include "kernel/closure/fiber.h"
#include "kernel/closure/microfacet.h"

namespace kiln::kernel {

// Where across the hair a ray hit, and how far its pixel reaches to each side; 1 is the edge.
KERNEL_FN float pack_hair_span(float offset, float reach) {
  return as_float(uint32_t((offset + 1) * 16383) << 15 | uint32_t(min(reach, 1.0f) * 32767));
}

// The lobe holds the major axis as its normal, alpha and the aspect ratio in its shape, the
// absorption and the span in its colour, and in its tint the three orders' weights and the tilt.
class HuangHair {
 public:
  KERNEL_FN HuangHair(const Lobe& lobe, float3 incoming, const EnergyTables& tables, uint32_t noise)
      : frame_(frame_along(unpack_direction(lobe.shape.tangent), lobe.orientation.normal)),
        view_(frame_.to_local(incoming)),
        fiber_{lobe.shape.y, sinf(-lobe.tint.w)},
        facets_{lobe.shape.x, lobe.shape.x, false},
        ior_(lobe.shape.ior),
        absorption_(xyz(lobe.color)),
        order_weights_(xyz(lobe.tint)),
        offset_(float(as_uint(lobe.color.w) >> 15) / 16383 - 1),
        reach_(float(as_uint(lobe.color.w) & 32767) / 32767),
        tables_(tables),
        noise_(noise) {}

  KERNEL_FN LobeValue evaluate(float3 outgoing) {
    const float3 out = frame_.to_local(outgoing);
    const float reach = reach_ < 1 ? max(reach_, kLeastReach) : 2;
    const float low = max(offset_ - reach, -kEdge);
    const float high = min(offset_ + reach, kEdge);
    const int32_t strata =
        clamp(int32_t((high - low) / (0.7f * facets_.alpha_x)) + 2, 2, kMaxStrata);
    // Cycles lets the very edge stand for a third of its quadrature's step. Light that is trapped
    // in the fibre enters there, so this makes up much of the glow of white hair.
    const float rim =
        (high - low) / (6 * max(ceilf((high - low) / (1.6f * facets_.alpha_x)), 1.0f));
    const bool has_low_rim = low == -kEdge, has_high_rim = high == kEdge;
    const float stratum = (high - low) / float(strata);
    const float jitter = draw();
    float3 total = {};
    KERNEL_NO_UNROLL
    for (int32_t i = has_low_rim ? -1 : 0; i < (has_high_rim ? strata + 1 : strata); ++i) {
      const bool is_rim = i < 0 || i == strata;
      const float offset =
          is_rim ? copysignf(kEdge, float(i)) : low + (float(i) + jitter) * stratum;
      const float trapped = is_rim ? rim : fabsf(offset) > kEdge - rim ? 0.0f : stratum;
      total += light_from(fiber_.place_seen(view_, offset), out, is_rim ? 0.0f : stratum, trapped) /
               sine_from_cosine(offset);
    }
    const float shown = sine_from_cosine(view_.z) * fiber_.half_width(view_);
    return {total * safe_divide(1, shown * (high - low)), 1};
  }

  // Finds a way out at each wall, and keeps one by its energy.
  KERNEL_FN LobeSample sample(float3 random) {
    Wall wall =
        wall_at(fiber_.place_seen(view_, reach_ < 1 ? offset_ : 2 * random.y - 1), view_, 0);
    Choice choice = {random.x};
    float3 carried = splat(1);
    float3 crossings = splat(1);
    float passed = 0;
    KERNEL_NO_UNROLL
    for (int order = 0; order < kWalls && wall.cosine > 0; ++order) {
      const Split split = split_at(wall, {order == 0 ? random.z : draw(), draw()});
      if (dot(wall.back, wall.untilted) <= 0) break;
      carried *= compensation(wall);
      const float3 leaves = order == 0 ? split.reflected : split.refracted;
      const float3 stays = order == 0 ? split.refracted : split.reflected;
      const float escaping = order == 0 ? split.fresnel : 1 - split.fresnel;
      choice.offer(leaves, carried * (component(order_weights_, order) * escaping *
                                      unshadowed(wall, leaves, order == 0)));
      carried *= (1 - escaping) * unshadowed(wall, stays, order != 0);
      if (order > 0) passed += escaping / 2;
      if (order == kWalls - 1) {
        const ConeSpread spread = rest_spread();
        choice.offer(around_fiber(spread.sample({draw(), draw()}), kTwoPi * draw()),
                     carried * all_echoes(safe_sqrt(crossings), passed));
        break;
      }
      const float3 crossing = cross_to_next(wall, stays, order + 1);
      carried *= crossing;
      crossings *= crossing;
    }
    if (!(choice.total > 0)) return {};
    return {frame_.to_world(choice.direction),
            kGlossyRay | kReflected,
            {choice.color * choice.total, 1}};
  }

  // Were it round and smooth.
  KERNEL_FN float3 albedo() const {
    const float cosine = sine_from_cosine(view_.z) * sine_from_cosine(offset_);
    const float fresnel = dielectric_fresnel(cosine, ior_);
    const float cos_inside = safe_sqrt(1 - (1 - cosine * cosine) / square(ior_));
    const float distance = 2 * cos_inside / max(1 - square(view_.z / ior_), 1e-4f);
    return splat(fresnel) +
           all_echoes(transmittance(absorption_, distance), 1 - fresnel) * (1 - fresnel);
  }

 private:
  static constexpr int kWalls = 3;
  static constexpr int32_t kMaxStrata = 24;
  static constexpr float kEdge = 0.999f;
  static constexpr float kLeastReach = 0.002f;  // So that no span is empty.

  // Both normals are on the side that `back` leads to.
  struct Wall {
    float2 place;
    float3 back;
    float3 normal, untilted;
    float cosine;
    float ior;
  };

  struct Split {
    float3 reflected, refracted;
    float fresnel;
  };

  struct Choice {
    float random;
    float total = 0;
    float3 direction = {};
    float3 color = {};

    KERNEL_FN void offer(float3 way, float3 energy) {
      const float amount = average(energy);
      if (!(amount > 0)) return;
      total += amount;
      if (!choose(amount / total, random)) return;
      direction = way;
      color = energy / amount;
    }
  };

  KERNEL_FN float draw() {
    noise_ = mix_bits(noise_ + 0x9E3779B9U);
    return unit_float(noise_);
  }

  KERNEL_FN Wall wall_at(float2 place, float3 back, int order) const {
    const float side = order == 0 ? 1.0f : -1.0f;
    const float3 normal = fiber_.scale_normal(place) * side;
    return {place,
            back,
            normal,
            fiber_.normal(place) * side,
            dot(back, normal),
            order == 0 ? ior_ : 1 / ior_};
  }

  // Returns the transmittance on the way.
  KERNEL_FN float3 cross_to_next(Wall& wall, float3 travel, int order) const {
    const float2 from = wall.place;
    wall = wall_at(fiber_.place_beyond(from, travel), -travel, order);
    return transmittance(absorption_, fiber_.distance(from, wall.place, travel));
  }

  KERNEL_FN Split split_at(const Wall& wall, float2 random) const {
    const Frame frame = frame_around(wall.normal);
    const float3 facet = frame.to_world(facets_.sample_visible(frame.to_local(wall.back), random));
    const float cosine = dot(facet, wall.back);
    return {reflect(wall.back, facet), refract(wall.back, facet, wall.ior),
            dielectric_fresnel(cosine, wall.ior)};
  }

  KERNEL_FN float lambda(float cosine) const {
    return facets_.lambda({sine_from_cosine(cosine), 0, cosine});
  }

  // The share of a visible facet's light that gets away in a direction.
  KERNEL_FN float unshadowed(const Wall& wall, float3 direction, bool reflected) const {
    if ((dot(direction, wall.untilted) > 0) != reflected) return 0;
    const float hidden = 1 + lambda(wall.cosine);
    return hidden / (hidden + lambda(dot(direction, wall.normal)));
  }

  KERNEL_FN float compensation(const Wall& wall) const {
    return 1 / look_up(tables_.glass[wall.ior < 1 ? 1 : 0], sqrtf(fabsf(ior_ - 1) / (ior_ + 1)),
                       sqrtf(wall.cosine), sqrtf(facets_.alpha_x));
  }

  KERNEL_FN ConeSpread rest_spread() const { return {view_.z, 4 * facets_.alpha_x}; }

  // Of the light that starts across the fibre, all that ever gets out.
  static KERNEL_FN float3 all_echoes(float3 crossing, float passed) {
    const float escaping = max(passed, 1e-5f);
    return crossing * escaping / (splat(1) - crossing * (1 - escaping));
  }

  // The wall's BSDF, times both cosines, for leaving the fibre towards `out`.
  KERNEL_FN float connect(const Wall& wall, float3 out, bool reflects) const {
    const float3 sum = reflects ? wall.back + out : wall.back + out * wall.ior;
    const float3 half = normalize_or(sum, wall.normal);
    const float cos_in = dot(half, wall.back);
    const float cos_out = dot(half, out);
    const float cos_half = dot(half, wall.normal);
    if (cos_in <= 0 || (cos_out > 0) != reflects || (!reflects && cos_half < 0)) return 0;
    const float fresnel = dielectric_fresnel(cos_in, wall.ior);
    const float passed = reflects ? fresnel / 4
                                  : (fresnel - 1) * cos_in * cos_out *
                                        safe_divide(square(wall.ior), length_squared(sum));
    return passed * facets_.density({sine_from_cosine(cos_half), 0, cos_half}) *
           unshadowed(wall, out, reflects) / (1 + lambda(wall.cosine));
  }

  // For each radian of the circle, around the place where the light enters. The weights are for
  // the first three orders, and for all higher ones.
  KERNEL_FN float3 light_from(float2 place, float3 out, float direct, float trapped) {
    Wall wall = wall_at(place, view_, 0);
    float3 total = {};
    float3 carried = splat(1);
    float3 entered = {};
    float3 crossing = {};
    KERNEL_NO_UNROLL
    for (int order = 0; order < kWalls && wall.cosine > 0; ++order) {
      carried *= compensation(wall);
      total += carried * (direct * component(order_weights_, order) *
                          connect(wall, out, order == 0) * fiber_.arc_length(wall.place));
      if (order == kWalls - 1 || (order == 1 && order_weights_.z == 0)) break;
      const Split split = split_at(wall, {draw(), draw()});
      const float3 stays = order == 0 ? split.refracted : split.reflected;
      const float staying = order == 0 ? 1 - split.fresnel : split.fresnel;
      if (order == 1) {
        // Higher orders, taking each later wall to reflect as this one does.
        total += entered * crossing * all_echoes(crossing, 1 - staying) *
                 (trapped * square(staying) * rest_spread().density(out.z) * square(kInversePi));
      }
      const float kept = unshadowed(wall, stays, order != 0);
      if (kept * staying == 0) break;
      carried *= staying * kept * safe_divide(wall.cosine, fabsf(dot(stays, wall.normal)));
      crossing = cross_to_next(wall, stays, order + 1);
      carried *= crossing;
      entered = crossing * staying;
    }
    return total;
  }

  Frame frame_;
  float3 view_;
  EllipticFiber fiber_;
  Distribution facets_;
  float ior_;
  float3 absorption_, order_weights_;
  float offset_, reach_;
  const EnergyTables& tables_;
  uint32_t noise_;
};

}  // namespace kiln::kernel
