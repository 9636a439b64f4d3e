#include "plugin/src/picture_maker.h"

#include <algorithm>
#include <cmath>

#include "engine/base/error.h"

namespace kiln::plugin {
namespace {

constexpr std::string_view kAlbedo = "Denoising Albedo";
constexpr std::string_view kNormal = "Denoising Normal";

bool holds_shadows(const PassPixels& pass) {
  return pass.name == "Shadow Catcher" && pass.channels == 3;
}

bool takes_denoising(const PassPixels& pass) {
  return pass.name == "Combined" || holds_shadows(pass);
}

std::span<const float> values_of(const Tile& tile, std::string_view name) {
  const auto pass = std::ranges::find(tile.passes, name, &PassPixels::name);
  return pass == tile.passes.end() ? std::span<const float>() : pass->values;
}

// The filter pools blocks of 16 pixels, and sees about 100 pixels far; the guides' filter, which
// runs first, adds as much.
constexpr uint32_t kBlock = 16;
constexpr uint32_t kMargin = 14 * kBlock;
constexpr float kMiddleGrey = 0.18f;

// Scales the geometric mean of the blocks' brightness to middle grey, as the denoiser would.
float input_scale_of(const FrameStore& store, const std::stop_token& stop) {
  const scene::Rect& frame = store.frame();
  double logarithms = 0;
  size_t lit_blocks = 0;
  for (uint32_t y = 0; y < frame.height; y += kBlock) {
    throw_if_stopped(stop);
    const uint32_t height = std::min(kBlock, frame.height - y);
    const std::vector<float> rgba =
        store.read(store.passes()[0], {frame.x, frame.y + y, frame.width, height});
    std::vector<double> sums((frame.width + kBlock - 1) / kBlock);
    for (size_t pixel = 0; pixel < rgba.size() / 4; ++pixel) {
      const float* rgb = &rgba[4 * pixel];
      const float brightness = 0.2126f * rgb[0] + 0.7152f * rgb[1] + 0.0722f * rgb[2];
      if (std::isfinite(brightness))
        sums[pixel % frame.width / kBlock] += std::max(brightness, 0.f);
    }
    for (uint32_t block = 0; block < sums.size(); ++block) {
      const double mean = sums[block] / (height * std::min(kBlock, frame.width - block * kBlock));
      if (mean <= 1e-8) continue;
      logarithms += std::log(mean);
      ++lit_blocks;
    }
  }
  return lit_blocks == 0 ? 1 : float(kMiddleGrey / std::exp(logarithms / double(lit_blocks)));
}

scene::Rect with_margin(const scene::Rect& window, const scene::Rect& frame) {
  const uint32_t x = window.x - std::min(kMargin, window.x - frame.x);
  const uint32_t y = window.y - std::min(kMargin, window.y - frame.y);
  return {x, y, std::min(window.x + window.width + kMargin, frame.x + frame.width) - x,
          std::min(window.y + window.height + kMargin, frame.y + frame.height) - y};
}

// Viewports show half floats, and an infinite one spreads through the view transform.
void limit_to_half(std::span<float> values) {
  constexpr float kLargestHalf = 65504;
  for (float& value : values) value = std::clamp(value, -kLargestHalf, kLargestHalf);
}

std::vector<float> cropped(std::span<const float> pixels, size_t channels, const scene::Rect& from,
                           const scene::Rect& to) {
  std::vector<float> values;
  for (size_t row = 0; row < to.height; ++row) {
    const std::span<const float> part = pixels.subspan(
        channels * ((to.y - from.y + row) * from.width + (to.x - from.x)), channels * to.width);
    values.insert(values.end(), part.begin(), part.end());
  }
  return values;
}

}  // namespace

// Without a denoiser the render goes on.
void PictureMaker::use_denoiser(const auto& work) {
  if (denoiser_ == nullptr) return;
  try {
    work(denoiser_->get(stop_));
  } catch (const Error& error) {
    throw_if_stopped(stop_);
    listener_.on_warning(std::string("The picture is not denoised: ") + error.what());
    denoiser_ = nullptr;
  }
}

PictureMaker::PictureMaker(const scene::Settings& settings, const Request& request,
                           const OpeningDenoiser* denoiser, PixelBuffers& buffers,
                           Listener& listener, std::stop_token stop, bool bakes_shadows)
    : frame_(rendered_rect(settings)),
      request_(request),
      denoiser_(denoiser),
      buffers_(buffers),
      listener_(listener),
      stop_(std::move(stop)),
      bakes_shadows_(bakes_shadows),
      whole_(frame_) {
  // A missing library shows at once, and then the guides need not be rendered.
  if (denoiser_ != nullptr && denoiser_->is_settled(std::chrono::milliseconds(5))) {
    use_denoiser([](film::Denoiser& /*opened*/) {});
  }
}

bool PictureMaker::needs_guides() const {
  // A checkpoint's passes must not depend on whether this machine has the denoiser.
  const bool may_denoise =
      request_.options.checkpoint_path.empty() ? denoiser_ != nullptr : request_.denoising.enabled;
  return may_denoise && request_.denoising.guides != Guides::None;
}

void PictureMaker::add(const Tile& tile, const Progress& progress) {
  if (!is_due_for_denoising(tile)) return deliver(tile, tile.finished, false);
  if (request_.options.divider == 1 && tile.rect != frame_) {
    if (tile.finished) whole_.add(tile);
    if (request_.options.picture_interval >= 0) deliver(tile, false, false);
    return;
  }
  // A slow denoiser must leave half of the time for sampling.
  if (!tile.finished && since_denoising_.seconds() < denoising_seconds_) return;
  if (!request_.options.interactive) announce_denoising(progress);
  deliver(tile, tile.finished, true);
}

void PictureMaker::finish(const Progress& progress, uint32_t window_size) {
  if (whole_.passes().empty()) return;
  announce_denoising(progress);
  const bool is_one_window = std::max(frame_.width, frame_.height) <= window_size;
  const float input_scale = is_one_window ? 0 : input_scale_of(whole_, stop_);
  for (uint32_t y = 0; y < frame_.height; y += window_size) {
    for (uint32_t x = 0; x < frame_.width; x += window_size) {
      throw_if_stopped(stop_);
      deliver_window({frame_.x + x, frame_.y + y, std::min(window_size, frame_.width - x),
                      std::min(window_size, frame_.height - y)},
                     input_scale);
    }
  }
}

bool PictureMaker::is_due_for_denoising(const Tile& tile) const {
  if (denoiser_ == nullptr) return false;
  const uint32_t start = request_.denoising.start_sample;
  const bool is_last = tile.finished && request_.options.sample_limit == 0;
  return is_last || (start > 0 && tile.samples >= start);
}

void PictureMaker::deliver_window(const scene::Rect& window, float input_scale) {
  Tile wide = {with_margin(window, frame_), whole_.samples(), true, {}};
  Tile tile = {window, whole_.samples(), true, {}};
  std::vector<std::vector<float>> held;
  for (const FrameStore::Pass& pass : whole_.passes()) {
    if (pass.name != kAlbedo && pass.name != kNormal) continue;
    wide.passes.push_back(
        {pass.name, pass.channels, held.emplace_back(whole_.read(pass, wide.rect))});
  }
  for (const FrameStore::Pass& stored : whole_.passes()) {
    PassPixels pass = {stored.name, stored.channels, {}, stored.requested};
    if (takes_denoising(pass)) {
      std::vector<float> values = whole_.read(stored, wide.rect);
      denoise(wide, pass, values, input_scale);
      pass.values = held.emplace_back(cropped(values, pass.channels, wide.rect, window));
    } else {
      pass.values = held.emplace_back(whole_.read(stored, window));
    }
    tile.passes.push_back(pass);
  }
  deliver(tile, true, false);
}

void PictureMaker::deliver(const Tile& tile, bool finished, bool denoised) {
  Picture picture{tile.rect, tile.samples, finished, {}};
  for (const PassPixels& pass : tile.passes) {
    if (!pass.requested && !request_.options.denoising_guides) continue;
    const PixelBuffer buffer = buffers_.copy(pass.values);
    if (denoised && takes_denoising(pass)) denoise(tile, pass, buffer.values, 0);
    if (request_.options.interactive && pass.name == "Combined") limit_to_half(buffer.values);
    picture.passes.push_back({std::string(pass.name), pass.channels, buffer.share()});
  }
  listener_.on_picture(picture);
}

void PictureMaker::announce_denoising(Progress progress) {
  progress.activity = "Denoising";
  listener_.on_progress(progress);
}

void PictureMaker::denoise(const Tile& tile, const PassPixels& pass, std::span<float> color,
                           float input_scale) {
  const Denoising& settings = request_.denoising;
  film::DenoiseFrame frame{.width = tile.rect.width,
                           .height = tile.rect.height,
                           .color = color,
                           .albedo = {},
                           .normal = {},
                           .input_scale = input_scale};
  if (settings.guides != Guides::None) frame.albedo = values_of(tile, kAlbedo);
  if (settings.guides == Guides::AlbedoAndNormal) frame.normal = values_of(tile, kNormal);
  // Shadows are a ratio near 1, in which the surface's colour has cancelled out.
  std::vector<float> grey;
  if (bakes_shadows_ || holds_shadows(pass)) {
    grey.assign(frame.albedo.size(), 0.5f);
    frame.albedo = grey;
    frame.input_scale = kMiddleGrey;
  }
  const Stopwatch denoising;
  use_denoiser([&](film::Denoiser& denoiser) {
    denoiser.denoise(frame, {settings.prefilter, settings.quality}, stop_);
  });
  denoising_seconds_ = denoising.seconds();
  since_denoising_ = {};
}

}  // namespace kiln::plugin
