#pragma once

// Images in the texture cache, which are filtered by how fast their coordinates change.

#include "kernel/geometry/cached_texture.h"
#include "kernel/nodes/bump.h"
#include "kernel/nodes/image.h"

namespace kiln::kernel {

// Derivatives are differences over this share of a pixel, so that few of them span a seam.
constexpr float kDerivativeStep = 0.125f;

KERNEL_FN bool displaces_vertex(const ShadingPoint& point) {
  return point.path_flags == 0 && point.on_triangle();
}

KERNEL_FN BumpOffsetsOut derivative_offsets(const NoInputs&, const ShadingPoint& point) {
  if (!displaces_vertex(point)) return bump_offsets({kDerivativeStep}, point);
  const WorldTriangle triangle = world_triangle(point);
  return {{triangle.edge_u * kDerivativeStep, kDerivativeStep, 0},
          {triangle.edge_v * kDerivativeStep, 0, kDerivativeStep}};
}

struct CachedImageIn {
  ImageIn look_up;
  float2 here, at_x, at_y;  // The coordinates at the point, and at the derivative_offsets().
};

KERNEL_FN ColorAlphaOut cached_image_texture(const CachedImageIn& in, const ShadingPoint& point) {
  const TextureCacheView& cache = point.scene.texture_cache;
  const ImageIn& look_up = in.look_up;
  Image image = load(&point.scene.images[look_up.image.index]);
  MipLevel level = {0, image.width, image.height, 0};
  const CachedImage cached = cache.images != nullptr && !point.in_volume
                                 ? load(cache.images + look_up.image.index)
                                 : CachedImage{};
  if (cached.level_count > 0) {
    image = {nullptr, 0, 0, cached.format, cached.srgb, cached.premultiplied};
    const float2 x = (in.at_x - in.here) * (1 / kDerivativeStep);
    const float2 y = (in.at_y - in.here) * (1 / kDerivativeStep);
    // Chance decides between two levels, in the middle half of the way from one to the other.
    const float random = unit_float(mix_bits(as_uint(in.here.x) ^ mix_bits(as_uint(in.here.y))));
    level = mip_level(cache, cached, {x.x, x.y, y.x, y.y},
                      displaces_vertex(point) ? 0 : 0.25f + random / 2);
  }
  if (image.format == TexelFormat::Missing) return {{1, 0, 1}, 1};
  return decoded_texel(
      image, look_up,
      sample_level(cache, level, image, {look_up.vector.x, look_up.vector.y},
                   texture_filter(look_up.interpolation), Wrap(look_up.extension)));
}

}  // namespace kiln::kernel
