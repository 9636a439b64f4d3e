#include "engine/render/light_store.h"

#include <algorithm>

#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/light/light_tree.h"
#include "engine/light/odds_tree.h"
#include "engine/light/sun_disc.h"
#include "engine/render/film_buffer.h"

namespace kiln {
namespace {

constexpr uint32_t kProceduralMapWidth = 1024;
constexpr uint32_t kWidestMap = 2048;
constexpr uint32_t kMostProbesAcross = 8192;

}  // namespace

void LightStore::forget_world(kernel::SceneView& view) {
  world_radiance_ = {};
  view.lights.world_map = {};
}

void LightStore::map_world(const scene::World& world, uint32_t texture_width,
                           const std::optional<shader::SkySun>& sun, Wavefront& wavefront,
                           kernel::SceneView& view, const std::stop_token& stop) {
  const uint32_t detail = texture_width > 0 ? texture_width : kProceduralMapWidth;
  // A small texture gets several cells for each texel, to follow the slopes that filtering makes.
  const uint32_t automatic = std::max(detail, std::min(4 * detail, kProceduralMapWidth));
  const uint32_t width =
      std::clamp(world.map_resolution > 0 ? world.map_resolution : automatic, 16U, kWidestMap);
  const uint32_t height = width / 2;
  // Two probes across a texel also see what filtering spreads from it.
  const uint32_t side = std::max(std::min(2 * detail, kMostProbesAcross) / width, 1U);

  FilmBuffer film(device_);
  const PassPlan plan = plan_passes({}, false, false);
  kernel::Launch launch = {};
  launch.scene = view;
  launch.film = film.begin({0, 0, width, height}, plan);
  launch.scene.integrator.clamp_direct = kernel::kLargest;
  wavefront.probe_world(launch, side, stop);
  const std::span<const float> probed =
      film.resolve(wavefront.first_stream(), launch, side * side)[0].values;
  std::vector<float> pixels(probed.begin(), probed.end());
  light::SeparatedSun apart;
  if (sun) {
    apart = light::separate_sun(pixels, width, height, to_kernel(sun->direction), sun->radius);
  }
  const light::WorldDistribution map = light::build_world_distribution(pixels, width, height);
  const float mean = map.mean_radiance + apart.mean_radiance;
  // Cycles counts a fifth of the sun, without the Background's strength.
  world_radiance_ = {mean, sun ? 0.8f * map.mean_radiance + 0.2f * sun->irradiance : mean};
  view.lights.world_map = {row_cdf_.upload(map.row_cdf),
                           column_cdf_.upload(map.column_cdf),
                           map.width,
                           map.height,
                           apart.sun,
                           map.mean_radiance,
                           map.mean_weight};
}

void LightStore::upload(light::Lights lights, kernel::SceneView& view) {
  const auto bytes = [](const light::Lights& of) { return std::as_bytes(std::span(of.emitters)); };
  const auto weights = [](const light::Lights& of) {
    return std::tie(of.brightness, of.needs_odds_tree, of.cycles_world_radiance);
  };
  if (!std::ranges::equal(bytes(lights), bytes(uploaded_)) ||
      weights(lights) != weights(uploaded_)) {
    light::Lights given = lights;
    uploaded_ = {};
    std::vector<kernel::LightNode> tree;
    std::vector<kernel::OddsNode> odds;
    // They write different fields of the emitters.
    parallel_for_each(lights.needs_odds_tree ? 2 : 1, 1, [&](size_t task) {
      if (task == 0) {
        tree = light::build_light_tree(lights.emitters, lights.brightness, lights.distant_count);
      } else {
        odds = light::build_odds_tree(lights);
      }
    });
    view.lights.tree = tree_.upload(tree);
    view.lights.odds = odds_.upload(odds);
    view.lights.emitters = emitters_.upload(lights.emitters);
    uploaded_ = std::move(given);
  }
  uploaded_.warning = lights.warning;
  view.lights.triangle_emitters = triangle_emitters_.upload(lights.triangle_emitters);
  view.lights.portals = portals_.upload(lights.portals);
  view.lights.portal_count = lights.portals.size();
  view.lights.sun_count = lights.sun_count;
  view.lights.distant_count = lights.distant_count;
  view.lights.lamp_visibility = lights.lamp_visibility;
}

}  // namespace kiln
