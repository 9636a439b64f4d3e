#pragma once

// The attribute "radiance", which a Gaussian splat computes for each direction.

#include "kernel/data/splat.h"
#include "kernel/nodes/geometry.h"
#include "kernel/nodes/spectrum.h"

namespace kiln::kernel {

// In linear Rec.709, for a ray with this direction.
KERNEL_OUTLINED float3 splat_color(const SplatColor* color, float3 direction) {
  const float x = direction.x, y = direction.y, z = direction.z;
  const float xx = x * x, yy = y * y, zz = z * z;
  float3 total = splat(0.5f) + color->base * 0.28209479f;
  const uint32_t* next = color->higher;
  const auto add = [&](float basis) {
    const uint32_t bytes = load(next++);
    const float3 levels = {float(bytes & 255), float(bytes >> 8 & 255), float(bytes >> 16)};
    total += (levels * (2 / 255.0f) - splat(1)) * basis;
  };
  // The real spherical harmonics of degrees 1 to 3, with the Condon-Shortley phase.
  add(-0.48860251f * y);
  add(0.48860251f * z);
  add(-0.48860251f * x);
  add(1.09254843f * x * y);
  add(-1.09254843f * y * z);
  add(0.31539157f * (3 * zz - 1));
  add(-1.09254843f * x * z);
  add(0.54627422f * (xx - yy));
  add(-0.59004359f * y * (3 * xx - yy));
  add(2.89061144f * x * y * z);
  add(-0.45704580f * y * (5 * zz - 1));
  add(0.37317633f * z * (5 * zz - 3));
  add(-0.45704580f * x * (5 * zz - 1));
  add(1.44530572f * z * (xx - yy));
  add(-0.59004359f * x * (xx - 3 * yy));
  return each(non_negative(total), [](float value) { return srgb_to_linear(value); });
}

struct RadianceIn {
  AttributeOut stored;  // What the Attribute node gives for any other name.
  AttributeRef attribute;
  RgbSpace from_rec709;
};

KERNEL_FN AttributeOut radiance_attribute(const RadianceIn& in, const ShadingPoint& point) {
  const SceneView& scene = point.scene;
  if (point.kind == PrimitiveKind::Splat) {
    const uint32_t mesh = load(&scene.instances[point.instance].identity.mesh);
    const Attribute found = load(&scene.attributes[mesh * scene.attribute_count + in.attribute.id]);
    if (found.domain == Domain::SplatColor) {
      const float3 direction =
          normalize_or(transform_direction(to_object_of(point), -point.incoming), {});
      const float3 color = xyz_to_rgb(
          splat_color(reinterpret_cast<const SplatColor*>(found.values) + point.primitive,
                      direction),
          in.from_rec709);
      return {color, average(color), 1};
    }
  }
  return in.stored;
}

}  // namespace kiln::kernel
