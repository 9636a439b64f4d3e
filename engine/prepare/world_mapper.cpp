#include "engine/prepare/world_mapper.h"

#include <algorithm>

#include "engine/film/film_buffer.h"
#include "engine/geometry/kernel_types.h"
#include "engine/light/sun_disc.h"
#include "engine/light/world_map.h"

namespace kiln {
namespace {

constexpr uint32_t kProceduralMapWidth = 1024;
constexpr uint32_t kWidestMap = 2048;
constexpr uint32_t kMostProbesAcross = 8192;

}  // namespace

MappedWorld WorldMapper::make(const Inputs& in, const std::stop_token& stop) {
  if (!in.is_sampled || (in.material->record.programs.flags & kernel::kConstantEmission) != 0)
    return {};
  const uint32_t detail = in.texture_width > 0 ? in.texture_width : kProceduralMapWidth;
  // A small texture gets several cells for each texel, to follow the slopes that filtering makes.
  const uint32_t automatic = std::max(detail, std::min(4 * detail, kProceduralMapWidth));
  const uint32_t width = std::clamp(in.resolution > 0 ? in.resolution : automatic, 16U, kWidestMap);
  const uint32_t height = width / 2;
  // Two probes across a texel also see what filtering spreads from it.
  const uint32_t side = std::max(std::min(2 * detail, kMostProbesAcross) / width, 1U);

  wavefront_.prepare(uint64_t{1} << 20, in.features.value, false, false);
  FilmBuffer film(device_);
  const PassPlan plan = plan_passes({}, {}, false);
  kernel::Launch launch = {};
  launch.scene = in.view.value;
  launch.film = film.begin({0, 0, width, height}, plan);
  launch.scene.integrator.clamp_direct = kernel::kLargest;
  wavefront_.probe_world(launch, side, stop);
  const std::span<const float> probed =
      film.resolve(wavefront_.first_stream(), launch, side * side)[0].values;
  std::vector<float> pixels(probed.begin(), probed.end());
  const std::optional<shader::SkySun>& sun = in.material->resources.sun;
  light::SeparatedSun apart;
  if (sun) {
    apart = light::separate_sun(pixels, width, height, to_kernel(sun->direction), sun->radius);
  }
  const light::WorldDistribution map = light::build_world_distribution(pixels, width, height);
  const float mean = map.mean_radiance + apart.mean_radiance;
  // Cycles counts a fifth of the sun, without the Background's strength.
  const float counted = sun ? 0.8f * map.mean_radiance + 0.2f * sun->irradiance : mean;
  return {{.row_cdf = row_cdf_.upload(map.row_cdf),
           .column_cdf = column_cdf_.upload(map.column_cdf),
           .width = map.width,
           .height = map.height,
           .sun = apart.sun,
           .mean_radiance = map.mean_radiance,
           .mean_weight = map.mean_weight},
          {mean, counted}};
}

}  // namespace kiln
