#include "engine/shader/sky_input.h"

#include <array>
#include <bit>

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
      .blender_version = node.blender_version(),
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
    node.ir().set_sun({{x, y, z}, sky.sun.radius});
  }
  const auto sun = std::bit_cast<std::array<float, sizeof sky.sun / sizeof(float)>>(sky.sun);
  return join({node.table(std::move(sky.table)), constant_words(sun)});
}

}  // namespace kiln::shader
