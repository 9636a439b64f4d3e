#include "engine/prepare/view_settings.h"

#include <algorithm>
#include <cmath>

#include "engine/geometry/kernel_types.h"
#include "engine/scene/matrix.h"

namespace kiln {
namespace {

// `at` runs from -1 to 1 over the filter's support.
double filter_weight(scene::PixelFilter filter, double at) {
  const double phase = std::numbers::pi * at;
  switch (filter) {
    case scene::PixelFilter::Gaussian: return std::exp(-18 * at * at);
    case scene::PixelFilter::BlackmanHarris:
      return 0.35875 + 0.48829 * std::cos(phase) + 0.14128 * std::cos(2 * phase) +
             0.01168 * std::cos(3 * phase);
    default: return 1;
  }
}

// Half the support, for Cycles' Width.
double filter_radius(scene::PixelFilter filter, double width) {
  switch (filter) {
    case scene::PixelFilter::Gaussian: return width * 1.5;
    case scene::PixelFilter::BlackmanHarris: return width;
    default: return width / 2;
  }
}

kernel::PanoramaKind panorama_kind(scene::Projection projection) {
  using enum kernel::PanoramaKind;
  switch (projection) {
    case scene::Projection::Perspective:
    case scene::Projection::Orthographic: break;
    case scene::Projection::Equirectangular: return Equirectangular;
    case scene::Projection::CubemapFace: return CubemapFace;
    case scene::Projection::MirrorBall: return MirrorBall;
    case scene::Projection::FisheyeEquidistant: return Equidistant;
    case scene::Projection::FisheyeEquisolid: return Equisolid;
    case scene::Projection::FisheyePolynomial: return Polynomial;
    case scene::Projection::Cylindrical: return Cylindrical;
  }
  return None;
}

kernel::Panorama panorama_of(const scene::Camera& camera) {
  const kernel::PanoramaKind kind = panorama_kind(camera.projection);
  const bool ball = kind == kernel::PanoramaKind::MirrorBall;
  kernel::Panorama panorama = {kind, ball ? kernel::kTwoPi : camera.fisheye_fov / 2, {}};
  std::ranges::copy(camera.fisheye_polynomial, panorama.polynomial);
  return panorama;
}

kernel::NoiseSource noise_source(const scene::Settings& settings) {
  constexpr uint32_t kSeedStep = 0x632BE5AB;  // Far from the seeds that anyone would type.
  const float whole = std::floor(settings.noise_drift);
  const uint32_t seed = settings.seed + uint32_t(int32_t(whole)) * kSeedStep;
  return {.seed = seed,
          .next_seed = seed + kSeedStep,
          .share_of_next = uint32_t((settings.noise_drift - whole) * 65536),
          .is_blue = settings.blue_noise};
}

}  // namespace

std::vector<kernel::float2> jitter_offsets(scene::Jitter jitter,
                                           const std::array<float, 2>& fixed) {
  const auto radical_inverse = [](uint32_t index, uint32_t base) {
    float sum = 0;
    for (float digit = 1; index > 0; index /= base)
      sum += float(index % base) * (digit /= float(base));
    return sum;
  };
  std::vector<kernel::float2> offsets(kernel::kJitterTableSize, {fixed[0] - 0.5f, fixed[1] - 0.5f});
  // Cycles has drawn the first point before it renders, and subtracts each from the middle.
  for (uint32_t i = 0; jitter == scene::Jitter::Sequence && i < offsets.size(); ++i)
    offsets[i] = {-radical_inverse(i + 2, 2), -radical_inverse(i + 2, 3)};
  return offsets;
}

std::vector<float> filter_offsets(scene::PixelFilter filter, float width) {
  constexpr size_t kSteps = 2048;
  std::vector<double> cdf = {0};
  for (size_t i = 0; i < kSteps; ++i)
    cdf.push_back(cdf.back() + filter_weight(filter, (2 * double(i) + 1) / kSteps - 1));
  std::vector<float> offsets;
  size_t step = 0;
  for (uint32_t i = 0; i <= kernel::kFilterTableSize; ++i) {
    // The two ends stand for their whole strata, not for the far tips of the tails.
    const double target = cdf.back() *
                          std::clamp(double(i), 0.125, kernel::kFilterTableSize - 0.125) /
                          kernel::kFilterTableSize;
    while (cdf[step + 1] < target) ++step;
    const double at = double(step) + (target - cdf[step]) / (cdf[step + 1] - cdf[step]);
    offsets.push_back(float((2 * at / kSteps - 1) * filter_radius(filter, width)));
  }
  return offsets;
}

// The weight gives the filtered quarters the same variance about the centre as the filter has.
kernel::QuarterReach quarter_reach(const scene::Settings& settings) {
  constexpr float kMostPastTheQuarters = 0.05f;
  if (settings.jitter != scene::Jitter::None) return {};
  const std::vector<float> offsets = filter_offsets(settings.filter, settings.filter_width);
  const auto share_below = [&](float offset) {
    return float(std::ranges::lower_bound(offsets, offset) - offsets.begin()) / offsets.size();
  };
  // A wider filter leaves each sample in its own pixel, whose four quarters then add up to it.
  if (share_below(-1) > kMostPastTheQuarters) return {};
  float outside = 0, total = 0;
  for (const float offset : offsets) {
    outside += std::max(std::abs(offset) - 0.5f, 0.0f);
    total += std::abs(std::abs(offset) - 0.5f);
  }
  return {.share = share_below(-0.5f), .weight = outside / total / 2};
}

kernel::Camera kernel_camera(const scene::Camera& camera, const scene::Settings& settings,
                             uint32_t divider) {
  scene::Matrix to_world = camera.to_world;
  for (size_t column = 0; column < 3; ++column) {
    const float length = std::hypot(to_world[column], to_world[4 + column], to_world[8 + column]);
    for (size_t row = 0; row < 3; ++row) to_world[row * 4 + column] /= length;
  }
  const kernel::float2 size = {camera.right - camera.left, camera.top - camera.bottom};
  return {
      .to_world = to_kernel(to_world),
      .to_camera = to_kernel(scene::inverse(to_world).value_or(scene::kIdentity)),
      .corner = {camera.left, camera.bottom},
      .pixel_size = {size.x * float(divider) / float(settings.width),
                     size.y * float(divider) / float(settings.height)},
      .frame_size = size,
      .orthographic = camera.projection == scene::Projection::Orthographic,
      .clip_start = camera.clip_start,
      .clip_end = camera.clip_end,
      .aperture_radius = camera.aperture_radius,
      .focus_distance = std::max(camera.focus_distance, 1e-5f),
      .blades = camera.aperture_blades,
      .blade_rotation = camera.aperture_rotation,
      .inverse_ratio = 1 / std::max(camera.aperture_ratio, 1e-5f),
      .filter_offsets = nullptr,
      .jitter = nullptr,
      .quarter_reach = {},
      .panorama = panorama_of(camera),
      .stereo = {.eye_offset = camera.eye_offset,
                 .inverse_convergence = kernel::safe_divide(1, camera.convergence_distance),
                 .merge_from = camera.pole_merge_from,
                 .merge_to = camera.pole_merge_to},
      .window_corner = {camera.window[0], camera.window[2]},
      .window_size = {camera.window[1] - camera.window[0], camera.window[3] - camera.window[2]}};
}

kernel::Integrator kernel_integrator(const scene::Settings& settings) {
  const auto bounces = [](uint32_t count) { return std::min(count, kernel::kMaxBounces); };
  const auto clamp = [](float limit) { return limit > 0 ? 3 * limit : kernel::kLargest; };
  const uint32_t transparent = bounces(settings.transparent_bounces);
  const BlenderVersion version = settings.blender_version;
  const bool clears_glass = settings.transparent_film && settings.transparent_glass;
  return {.blender_version = version,
          .noise = noise_source(settings),
          .max_bounces = bounces(settings.max_bounces),
          .diffuse_bounces = bounces(settings.diffuse_bounces),
          .glossy_bounces = bounces(settings.glossy_bounces),
          .transmission_bounces = bounces(settings.transmission_bounces),
          .transparent_path_limit =
              transparent + (version.has(Behaviour::ExtraTransparentBounce) ? 1 : 0),
          .transparent_shadow_limit = transparent,
          .min_bounces = bounces(settings.min_bounces),
          .min_transparent_bounces = bounces(settings.min_transparent_bounces),
          .clamp_direct = clamp(settings.clamp_direct),
          .clamp_indirect = clamp(settings.clamp_indirect),
          .inverse_filter_glossy = settings.filter_glossy > 0 ? 1 / settings.filter_glossy : 0,
          .reflective_caustics = settings.reflective_caustics,
          .refractive_caustics = settings.refractive_caustics,
          .transparent_film = settings.transparent_film,
          .transparent_glass_alpha =
              clears_glass ? kernel::square(settings.transparent_glass_roughness) : -1,
          .volume_bounces = settings.volume_bounces,
          .volume_steps = version.has(Behaviour::VolumeSteps) || settings.volume_biased,
          .volume_max_steps = settings.volume_max_steps,
          .volume_step_rate = settings.volume_step_rate,
          .ao_bounces = settings.ao_bounces,
          .ao_factor = settings.ao_factor,
          .ao_distance = settings.ao_distance,
          .ao_added = settings.ao_added};
}

}  // namespace kiln
