#pragma once

#include "kernel/geometry/attribute.h"
#include "kernel/geometry/texture.h"

namespace kiln::kernel {

// The opacity of a kCutout material, which shadow rays read without running its program.
template <Shapes kShapes>
KERNEL_FN float cutout_alpha(const SceneView& scene, uint32_t material, uint32_t primitive,
                             uint32_t instance, float u, float v) {
  const Material::Cutout cutout = load(&scene.materials[material].cutout);
  const float4 uv =
      read_attribute<kShapes>(scene, cutout.attribute, primitive, instance, u, v).value;
  return saturate(sample_image(load(scene.images + cutout.image), {uv.x, uv.y},
                               TextureFilter::Linear, Wrap(cutout.wrap))
                      .w);
}

}  // namespace kiln::kernel
