#pragma once

#include "kernel/nodes/cells.h"

namespace kiln::kernel {

NODE_MENU(VoronoiFeature, F1, F2, SMOOTH_F1, DISTANCE_TO_EDGE, N_SPHERE_RADIUS);

struct VoronoiIn {
  float3 vector;
  float w, scale, detail, roughness, lacunarity, smoothness, exponent, randomness;
  Dimensions dimensions;
  VoronoiFeature feature;
  VoronoiMetric metric;
  Switch normalize;
  Switch pcg;
  Switch with_color;
};

struct VoronoiOut {
  float distance;
  float3 color, position;
  float w;
};

// Calls add(cells, frequency, amplitude, share) for each octave; `share` is under 1 for the last
// octave of a fractional detail.
template <bool kUsual, int N, typename Add>
KERNEL_FN void for_each_voronoi_octave(const Coordinates<N>& p, const VoronoiIn& in,
                                       const Add& add) {
  const float roughness = saturate(in.roughness);
  const float detail = roughness > 0 ? clamp(in.detail, 0.0f, 15.0f) : 0.0f;
  float amplitude = 1, frequency = 1;
  KERNEL_NO_UNROLL
  for (int32_t octave = 0; float(octave) < detail + 1; ++octave) {
    add(cells_around<kUsual>(p * frequency, saturate(in.randomness), in.pcg.on != 0), frequency,
        amplitude, min(detail + 1 - float(octave), 1.0f));
    amplitude *= roughness;
    frequency *= in.lacunarity;
  }
}

template <int N>
struct VoronoiSample {
  float distance;
  float3 color;
  Coordinates<N> point;
};

// A polynomial smooth minimum over 5^N cells. The result depends on their order.
template <int N, bool kUsual>
KERNEL_FN VoronoiSample<N> smooth_nearest(const Cells<N, kUsual>& cells, const Metric& metric,
                                          float width, bool with_color) {
  VoronoiSample<N> blend = {1e30f, {}, {}};
  float reach = kLargest;
  cells.template search<2>(reach, [&](const Coordinates<N>& offset) {
    const Coordinates<N> point = cells.point(offset);
    const float distance = metric.length(point - cells.local);
    const float share = smoothstep(0.5f + 0.5f * (blend.distance - distance) / width);
    if (share == 0) return;
    const float dent = width * share * (1 - share);
    const float lesser_dent = dent / (1 + 3 * width);
    blend.distance = blend.distance * (1 - share) + distance * share - dent;
    if (with_color) blend.color = mix(blend.color, cells.color(offset), share) - splat(lesser_dent);
    blend.point = per_axis<N>(
        [&](int axis) { return mix(blend.point.at[axis], point.at[axis], share) - lesser_dent; });
    reach = (blend.distance + width) * metric.stretch();
  });
  return blend;
}

// F1, F2 and Smooth F1.
template <bool kSmooth, bool kUsual, int N>
KERNEL_OUTLINED_FLAT VoronoiOut fractal_cells(Coordinates<N> p, VoronoiIn in) {
  const Metric metric = kUsual ? Metric{} : Metric{in.metric, in.exponent};
  const bool second = in.feature == VoronoiFeature::F2;
  VoronoiSample<N> total = {};
  float total_weight = 0;
  for_each_voronoi_octave<kUsual>(
      p, in, [&](const Cells<N, kUsual>& cells, float frequency, float amplitude, float share) {
        VoronoiSample<N> octave;
        if constexpr (kSmooth) {
          octave = smooth_nearest(cells, metric, clamp(in.smoothness / 2, 1e-8f, 0.5f),
                                  in.with_color.on != 0);
        } else {
          const Neighbor<N> found = find_nearest(cells, metric, second);
          octave = {found.distance, in.with_color.on != 0 ? cells.color(found.offset) : float3{},
                    found.point};
        }
        const float weight = amplitude * share;
        total_weight += weight;
        total.distance += octave.distance * weight;
        total.color += octave.color * weight;
        total.point =
            total.point * (1 - weight) + (cells.home + octave.point) * (weight / frequency);
      });

  if (in.normalize.on != 0) {
    const auto corner = per_axis<N>([&](int) { return 0.5f + 0.5f * saturate(in.randomness); });
    total.distance /= total_weight * metric.length(corner) * (second ? 2.0f : 1.0f);
    total.color = total.color / total_weight;
  }
  const Coordinates<N> position = total.point * safe_divide(1.0f, in.scale);
  return {total.distance, total.color, vector_part(position), w_part(position)};
}

// The nearest plane halfway between the nearest point and another.
template <int N, bool kUsual>
KERNEL_FN float distance_to_edge(const Cells<N, kUsual>& cells) {
  const Neighbor<N> nearest = find_nearest(cells, {}, false);
  float edge = kLargest, reach = kLargest;
  cells.template search<1>(reach, [&](const Coordinates<N>& offset) {
    const Coordinates<N> across = cells.point(offset) - nearest.point;
    const float squared = dot(across, across);
    if (squared <= (N == 1 ? 1e-12f : 1e-4f)) return;
    edge =
        min(edge, dot(nearest.point + across * 0.5f - cells.local, across) * inverse_sqrt(squared));
    reach = 1.001f * (nearest.distance + 2 * edge);
  });
  return edge;
}

template <bool kUsual, int N>
KERNEL_OUTLINED_FLAT ValueOut fractal_edges(Coordinates<N> p, VoronoiIn in) {
  const float widest = 0.5f + 0.5f * saturate(in.randomness);
  float distance = 8, range = widest;
  for_each_voronoi_octave<kUsual>(
      p, in, [&](const Cells<N, kUsual>& cells, float frequency, float amplitude, float share) {
        const float weight = amplitude * share;
        const float nearer = min(distance, distance_to_edge(cells) / frequency);
        distance = distance * (1 - weight) + nearer * weight;
        range = mix(range, widest / frequency, weight);
      });
  return {in.normalize.on != 0 ? distance / range : distance};
}

// Half the way from the nearest point to its own nearest, which is the second nearest from there.
template <int N>
KERNEL_OUTLINED_FLAT ValueOut sphere_radius(Coordinates<N> p, VoronoiIn in) {
  Cells<N> cells = cells_around<false>(p, saturate(in.randomness), in.pcg.on != 0);
  float distance = 0;
  KERNEL_NO_UNROLL
  for (int hop = 0; hop < 2; ++hop) {
    const Neighbor<N> found = shared_nearest_point(cells, {}, hop == 1);
    cells.home = cells.home + found.offset;
    cells.local = found.point - found.offset;
    distance = found.distance;
  }
  return {distance / 2};
}

template <typename Feature>
KERNEL_FN auto at_voronoi_point(const VoronoiIn& in, const Feature& feature) {
  return in_dimensions(in.dimensions, in.vector * in.scale, in.w * in.scale, feature);
}

KERNEL_FN bool has_usual_cells(const VoronoiIn& in) {
  return in.dimensions == Dimensions::_3D && in.pcg.on != 0;
}

template <bool kSmooth>
KERNEL_FN VoronoiOut voronoi_cells(const VoronoiIn& in) {
  if (has_usual_cells(in) && in.metric == VoronoiMetric::EUCLIDEAN)
    return fractal_cells<kSmooth, true>(coordinates<3>(in.vector * in.scale, 0), in);
  return at_voronoi_point(in, [&](const auto& p) { return fractal_cells<kSmooth, false>(p, in); });
}

KERNEL_FN VoronoiOut voronoi_nearest(const VoronoiIn& in) { return voronoi_cells<false>(in); }
KERNEL_FN VoronoiOut voronoi_smooth(const VoronoiIn& in) { return voronoi_cells<true>(in); }

KERNEL_FN ValueOut voronoi_edge(const VoronoiIn& in) {
  if (has_usual_cells(in)) return fractal_edges<true>(coordinates<3>(in.vector * in.scale, 0), in);
  return at_voronoi_point(in, [&](const auto& p) { return fractal_edges<false>(p, in); });
}

KERNEL_FN ValueOut voronoi_radius(const VoronoiIn& in) {
  return at_voronoi_point(in, [&](const auto& p) { return sphere_radius(p, in); });
}

}  // namespace kiln::kernel
