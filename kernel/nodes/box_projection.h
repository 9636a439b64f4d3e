#pragma once

#include "kernel/nodes/node.h"

namespace kiln::kernel {

constexpr uint32_t kFacingSide = 3;

struct BoxSideIn {
  float3 vector, normal;
  float blend;
  uint32_t axis;  // Or kFacingSide, which is all that a box without blending needs.
};
struct BoxSideOut {
  float3 uv;
  float weight;
};

// One side alone where the normal faces it enough, two near an edge, and three near a corner.
KERNEL_FN float3 box_weights(float3 normal, float blend) {
  const float3 n = abs(normal) / sum(abs(normal));
  const float limit = (1 + blend) / 2;
  const auto share = [&](float own, float other) {
    return saturate((own / (own + other) - (1 - limit)) / blend);
  };
  const auto alone = [&](float own, float a, float b) { return own > limit * (own + max(a, b)); };
  if (alone(n.x, n.y, n.z)) return {1, 0, 0};
  if (alone(n.y, n.x, n.z)) return {0, 1, 0};
  if (alone(n.z, n.x, n.y)) return {0, 0, 1};
  if (!(blend > 0)) return {1, 0, 0};
  if (n.z < (1 - limit) * (n.x + n.y)) return {share(n.x, n.y), share(n.y, n.x), 0};
  if (n.x < (1 - limit) * (n.y + n.z)) return {0, share(n.y, n.z), share(n.z, n.y)};
  if (n.y < (1 - limit) * (n.x + n.z)) return {share(n.x, n.z), 0, share(n.z, n.x)};
  return non_negative((n * (2 - limit) + splat(limit - 1)) / blend);
}

KERNEL_FN BoxSideOut box_side(const BoxSideIn& in) {
  const float3 weights = box_weights(in.normal, in.blend);
  const int axis = in.axis != kFacingSide ? int(in.axis)
                   : weights.x > 0        ? 0
                   : weights.y > 0        ? 1
                                          : 2;
  const float u = axis == 1 ? in.vector.x : in.vector.y;
  const bool mirrored = axis == 0 ? in.normal.x < 0 : component(in.normal, axis) > 0;
  return {{mirrored ? 1 - u : u, axis == 2 ? in.vector.x : in.vector.z, 0},
          component(weights, axis)};
}

struct AddSideIn {
  ColorAlphaOut total, side;
  float weight;
};

KERNEL_FN ColorAlphaOut add_box_side(const AddSideIn& in) {
  return {in.total.color + in.side.color * in.weight, in.total.alpha + in.side.alpha * in.weight};
}

}  // namespace kiln::kernel
