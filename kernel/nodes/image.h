#pragma once

// Image and environment textures: a projection to (u, v), then one shared look-up.

#include "kernel/geometry/texture.h"
#include "kernel/nodes/node.h"

namespace kiln::kernel {

NODE_MENU(ImageInterpolation, Linear, Closest, Cubic, Smart);
NODE_MENU(ImageExtension, REPEAT, EXTEND, CLIP, MIRROR);

struct ImageIn {
  float3 vector;
  ImageRef image;
  ImageInterpolation interpolation;
  ImageExtension extension;
  Switch straight;  // Cycles divides the alpha out only when the Alpha output is in use.
};

KERNEL_FN TextureFilter texture_filter(ImageInterpolation interpolation) {
  if (interpolation == ImageInterpolation::Linear) return TextureFilter::Linear;
  return interpolation == ImageInterpolation::Closest ? TextureFilter::Closest
                                                      : TextureFilter::Cubic;
}

KERNEL_FN ColorAlphaOut decoded_texel(const Image& image, const ImageIn& in, float4 texel) {
  float3 color = xyz(texel);
  if (in.straight.on != 0 && image.premultiplied != 0 && texel.w != 0) color = color / texel.w;
  if (image.srgb != 0) {
    color = {srgb_to_linear(color.x), srgb_to_linear(color.y), srgb_to_linear(color.z)};
  }
  return {color, texel.w};
}

KERNEL_FN ColorAlphaOut image_texture(const ImageIn& in, const ShadingPoint& point) {
  const Image image = load(&point.scene.images[in.image.index]);
  return decoded_texel(image, in,
                       sample_image(image, {in.vector.x, in.vector.y},
                                    texture_filter(in.interpolation), Wrap(in.extension)));
}

NODE_MENU(ImageProjection, EQUIRECTANGULAR, MIRROR_BALL, SPHERE, TUBE);
struct ProjectionIn {
  float3 vector;
  ImageProjection projection;
};

KERNEL_FN VectorOut project_image(const ProjectionIn& in) {
  if (in.projection == ImageProjection::MIRROR_BALL) {
    const float3 direction = normalize_or(in.vector, {});
    const float scale = safe_divide(0.25f, safe_sqrt((1 - direction.y) / 2));
    return {{0.5f + direction.x * scale, 0.5f + direction.z * scale, 0}};
  }
  const bool environment = in.projection == ImageProjection::EQUIRECTANGULAR;
  const float3 centred = in.vector * 2 - splat(1);
  const float2 uv = direction_to_equirectangular(
      environment ? in.vector : float3{centred.y, centred.x, centred.z});
  return {{uv.x, in.projection == ImageProjection::TUBE ? in.vector.z : uv.y, 0}};
}

}  // namespace kiln::kernel
