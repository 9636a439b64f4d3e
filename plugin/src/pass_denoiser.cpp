#include "plugin/src/pass_denoiser.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/filters/bias_correction.h"
#include "engine/filters/detail_blend.h"
#include "plugin/src/picture_parts.h"

namespace kiln::plugin {
namespace {

constexpr const char* kNotDenoised = "The picture is not denoised: ";
constexpr std::string_view kShadowsPass = "Shadow Catcher";
// With fewer, many quarters are empty and repeat their pixel, so its noise looks like detail. The
// noise is also so skewed that it looks like the denoiser's bias.
constexpr uint32_t kFewestSamples = 8;

bool holds_shadows(const PassPixels& pass) {
  return pass.name == kShadowsPass && pass.channels == 3;
}

// Empty if it is missing, or if a pass of another kind, such as an AOV, has its name.
std::span<const float> guide_of(const Tile& tile, std::string_view name) {
  const auto pass = std::ranges::find(tile.passes, name, &PassPixels::name);
  return pass == tile.passes.end() || pass->channels != 3 ? std::span<const float>() : pass->values;
}

std::span<const float> needed_guide_of(const Tile& tile, std::string_view name) {
  const std::span<const float> values = guide_of(tile, name);
  if (!values.empty()) return values;
  throw Error(ErrorKind::InvalidArgument,
              "another pass has the name \"" + std::string(name) + "\", and must be renamed");
}

bool has_weight(std::span<const float> quarters) {
  for (size_t weight = 3; weight < quarters.size(); weight += 4) {
    if (quarters[weight] > 0) return true;
  }
  return false;
}

filters::Size size_of(const Tile& tile) { return {int(tile.rect.width), int(tile.rect.height)}; }

optix::DenoiseFrame for_optix(const film::DenoiseFrame& frame) {
  return {frame.width, frame.height, frame.color, frame.albedo, frame.normal};
}

}  // namespace

bool takes_denoising(const PassPixels& pass) {
  return pass.name == "Combined" || holds_shadows(pass);
}

bool is_guide(std::string_view pass_name) {
  return pass_name == kAlbedoPass || pass_name == kNormalPass || pass_name == kMotionPass;
}

bool PassDenoiser::attempt(bool& is_used, const char* consequence, const auto& work) {
  if (!is_used) return false;
  try {
    work();
  } catch (const Error& error) {
    throw_if_stopped(stop_);
    is_used = false;
    warn_(consequence + std::string(error.what()));
  }
  return is_used;
}

// OptiX's temporal model is quick enough for a viewport, but leaves trails when a light moves.
PassDenoiser::PassDenoiser(Denoisers& denoisers, const Denoising& settings, Use use, Warn warn,
                           std::stop_token stop)
    : denoisers_(denoisers),
      settings_(settings),
      use_(use),
      warn_(std::move(warn)),
      stop_(std::move(stop)),
      uses_temporal_model_(settings.temporal && use == Use::Viewport),
      uses_filter_(settings.temporal && use == Use::Frame),
      uses_optix_(settings.denoiser == DenoiserKind::Optix) {
  denoisers.prepare(settings, use == Use::Viewport);
  // A missing library shows at once, and then the guides need not be rendered.
  if (!uses_optix_ && !uses_temporal_model_ && denoisers.is_settled(std::chrono::milliseconds(5)))
    attempt(uses_open_image_denoise_, kNotDenoised,
            [&] { denoisers.open_image_denoise(settings, stop_); });
}

bool PassDenoiser::denoise_alone(const film::DenoiseFrame& frame) {
  return attempt(uses_optix_, "Open Image Denoise is used in place of OptiX's denoiser: ",
                 [&] { denoisers_.optix(stop_).denoise(for_optix(frame)); }) ||
         attempt(uses_open_image_denoise_, kNotDenoised, [&] {
           denoisers_.open_image_denoise(settings_, stop_)
               .denoise(frame, {settings_.prefilter, settings_.quality}, stop_);
         });
}

void PassDenoiser::denoise(const Tile& tile, const PassPixels& pass, std::span<float> color,
                           float input_scale) {
  const PictureParts parts(tile);
  if (holds_shadows(pass) || parts.shadows.empty())
    return denoise_part(tile, pass, color, input_scale);
  std::vector<float> shadows(parts.shadows.begin(), parts.shadows.end());
  denoise_part(tile, {kShadowsPass, 3, parts.shadows}, shadows, input_scale);
  std::ranges::copy(parts.uncaught, color.begin());
  denoise_part(tile, {pass.name, 4, parts.uncaught}, color, input_scale);
  parts.lay_over_shadows(color, shadows);
}

void PassDenoiser::denoise_part(const Tile& tile, const PassPixels& pass, std::span<float> color,
                                float input_scale) {
  film::DenoiseFrame frame{.width = tile.rect.width,
                           .height = tile.rect.height,
                           .color = color,
                           .albedo = {},
                           .normal = {},
                           .input_scale = input_scale};
  if (settings_.guides != Guides::None) frame.albedo = guide_of(tile, kAlbedoPass);
  if (settings_.guides == Guides::AlbedoAndNormal && !frame.albedo.empty())
    frame.normal = guide_of(tile, kNormalPass);
  // Shadows are a ratio near 1, in which the surface's colour has cancelled out.
  std::vector<float> grey;
  if (use_ == Use::BakedShadows || holds_shadows(pass)) {
    grey.assign(frame.albedo.size(), 0.5f);
    frame.albedo = grey;
    frame.input_scale = film::kMiddleGrey;
  }
  if (!holds_shadows(pass) &&
      attempt(uses_temporal_model_, "Each picture of the viewport is denoised alone: ", [&] {
        denoisers_.optix(stop_).denoise_in_sequence(
            for_optix(frame), needed_guide_of(tile, kMotionPass), settings_.follows);
        ++denoisers_.pictures_in_sequence;
      }))
    return;
  if (!denoise_alone(frame) || !tile.finished) return;
  const PictureParts parts(tile);
  const bool has_quarters = !holds_shadows(pass) && has_weight(parts.quarters);
  if (has_quarters) filters::blend_detail(size_of(tile), color, parts.quarters, pass.values);
  // A frame from a file does not give its samples, but its quarters show that it has enough.
  if (use_ == Use::Frame && (settings_.steers_sampling ? tile.samples >= kFewestSamples
                                                       : settings_.temporal && has_quarters))
    filters::correct_bias(size_of(tile), color, pass.values);
  attempt(uses_filter_, "Each frame is denoised alone: ", [&] { steady(tile, pass, color); });
}

void PassDenoiser::steady(const Tile& tile, const PassPixels& pass, std::span<float> color) {
  // The windows of a large frame each have their own history.
  const std::string name = std::to_string(tile.rect.x) + " " + std::to_string(tile.rect.y) + " " +
                           std::string(pass.name) + " of " + settings_.sequence;
  denoisers_.filter_of(name).apply({.size = size_of(tile),
                                    .denoised = color,
                                    .noisy = pass.values,
                                    .albedo = needed_guide_of(tile, kAlbedoPass),
                                    .normal = needed_guide_of(tile, kNormalPass),
                                    .motion = needed_guide_of(tile, kMotionPass)},
                                   settings_.follows);
}

bool PassDenoiser::denoise(const film::DenoisePair& pair) {
  return attempt(steers_, "The denoiser does not steer the samples: ", [&] {
    denoisers_.for_steering(settings_, stop_).denoise(pair, stop_);
  });
}

bool PassDenoiser::denoise(film::DenoiseQuarters quarters) {
  if (quarters.samples < kFewestSamples) return false;
  if (settings_.guides == Guides::None) quarters.albedo = nullptr;
  if (settings_.guides != Guides::AlbedoAndNormal) quarters.normal = nullptr;
  film::Denoiser* denoiser = nullptr;
  return attempt(uses_open_image_denoise_, kNotDenoised,
                 [&] { denoiser = &denoisers_.open_image_denoise(settings_, stop_); }) &&
         attempt(takes_quarters_, "Whole pixels are denoised, and not their quarters: ", [&] {
           denoiser->denoise(quarters, {settings_.prefilter, settings_.quality}, stop_);
         });
}

}  // namespace kiln::plugin
