#include <algorithm>
#include <array>
#include <bit>

#include "engine/shader/inputs.h"
#include "engine/shader/sky/hosek_wilkie.h"
#include "engine/shader/sky/sky.h"

namespace kiln::shader {

bool is_physical_sky(const NodeReader& node) {
  const std::string& type = node.property("sky_type").text;
  return type == "NISHITA" || type == "SINGLE_SCATTERING" || type == "MULTIPLE_SCATTERING";
}

Words baked_sky_of(NodeReader& node) {
  const auto amount = [&](const char* name, float fallback) {
    return std::max(node.number(name, fallback), 0.0f);
  };
  sky::Sky sky = sky::bake({
      .blender_version = node.version(),
      .multiple_scattering = node.property("sky_type").text == "MULTIPLE_SCATTERING",
      .air = {.altitude = amount("altitude", 0) / 1000,
              .molecules = amount("air_density", 1),
              .aerosol = amount("aerosol_density", amount("dust_density", 1)),
              .ozone = amount("ozone_density", 1)},
      .sun_elevation = node.number("sun_elevation"),
      .sun_rotation = node.number("sun_rotation"),
      .sun_disc = node.number("sun_disc") != 0,
      .sun_size = node.number("sun_size"),
      .sun_intensity = node.number("sun_intensity", 1),
  });
  if (sky.sun.radius > 0 && !node.is_linked("Vector") && !node.has("texture_mapping")) {
    const auto [x, y, z] = sky.sun.direction;
    const float radiance = average(sky.sun.bottom_xyz + sky.sun.top_xyz) / 2;
    node.ir().set_sun({{x, y, z}, sky.sun.radius, radiance * kernel::square(2 * sky.sun.radius)});
  }
  const auto sun = std::bit_cast<std::array<float, sizeof sky.sun / sizeof(float)>>(sky.sun);
  return join({node.table(std::move(sky.table)), constant_words(sun)});
}

Words sun_direction_of(const NodeReader& node) {
  std::vector<float> given = node.property("sun_direction").numbers;
  given.resize(3);
  const kernel::float3 sun = kernel::normalize_or({given[0], given[1], given[2]}, {0, 0, 1});
  return constant_words(std::array{sun.x, sun.y, sun.z});
}

Words hosek_wilkie_fit_of(NodeReader& node) {
  const float elevation = std::asin(std::clamp(sun_direction_of(node)[2].value(), 0.0f, 1.0f));
  return node.table(sky::hosek_wilkie_table(elevation, node.number("turbidity", 2.2f),
                                            node.number("ground_albedo", 0.3f)));
}

}  // namespace kiln::shader
