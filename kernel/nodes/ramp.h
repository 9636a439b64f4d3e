#pragma once

// Color Ramp and the curve nodes, which the host has baked into tables.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

// `place` runs from 0 at the first entry to 1 at the last. Past them, the end segments go on.
KERNEL_FN float4 interpolate_table(const SceneView& scene, Table table, float place) {
  const float index = place * float(table.size - 1);
  const auto below = uint32_t(clamp(index, 0.0f, max(float(table.size) - 2, 0.0f)));
  const float4* entries = scene.node_tables + table.first;
  return mix(load(entries + below), load(entries + min(below + 1, table.size - 1)),
             index - float(below));
}

struct ColorRampIn {
  float factor;
  Table table;
  Switch interpolate;
};

KERNEL_FN ColorAlphaOut color_ramp(const ColorRampIn& in, const ShadingPoint& point) {
  const float place = saturate(in.factor);
  const auto step = uint32_t(place * float(in.table.size - 1));
  const float4 color = in.interpolate.on != 0
                           ? interpolate_table(point.scene, in.table, place)
                           : load(point.scene.node_tables + in.table.first + step);
  return {xyz(color), color.w};
}

struct CurvesIn {
  float3 value;
  float factor;
  Table table;
  float first, last;  // The inputs that the table spans.
  Switch extrapolate;
};

KERNEL_FN VectorOut curves(const CurvesIn& in, const ShadingPoint& point) {
  const auto look_up = [&](float value) {
    const float place = safe_divide(value - in.first, in.last - in.first);
    return interpolate_table(point.scene, in.table,
                             in.extrapolate.on != 0 ? place : saturate(place));
  };
  const float3 mapped = {look_up(in.value.x).x, look_up(in.value.y).y, look_up(in.value.z).z};
  return {mix(in.value, mapped, in.factor)};
}

}  // namespace kiln::kernel
