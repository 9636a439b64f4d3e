#include "plugin/src/picture_maker.h"

#include <algorithm>
#include <cmath>

#include "engine/base/error.h"

namespace kiln::plugin {
namespace {

// The filter pools blocks of 16 pixels, and sees about 100 pixels far; the guides' filter, which
// runs first, adds as much.
constexpr uint32_t kBlock = 16;
constexpr uint32_t kMargin = 14 * kBlock;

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
  return lit_blocks == 0 ? 1 : float(film::kMiddleGrey / std::exp(logarithms / double(lit_blocks)));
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

PictureMaker::PictureMaker(const scene::Settings& settings, const Request& request,
                           PassDenoiser* denoiser, PixelBuffers& buffers, Listener& listener,
                           std::stop_token stop)
    : frame_(rendered_rect(settings)),
      request_(request),
      denoiser_(denoiser),
      buffers_(buffers),
      listener_(listener),
      stop_(std::move(stop)),
      whole_(frame_) {}

bool PictureMaker::needs_guides() const {
  // A checkpoint's passes must not depend on whether this machine has the denoiser.
  const bool may_denoise =
      request_.options.checkpoint_path.empty() ? has_denoiser() : request_.denoising.enabled;
  return may_denoise && (request_.denoising.guides != Guides::None || request_.denoising.temporal);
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
  if (!has_denoiser()) return false;
  const uint32_t start = request_.denoising.start_sample;
  const bool is_last = tile.finished && request_.options.sample_limit == 0;
  return is_last || (start > 0 && tile.samples >= start);
}

bool PictureMaker::is_for_host(const PassPixels& pass) const {
  return pass.requested || (request_.options.denoising_guides && is_guide(pass.name));
}

void PictureMaker::deliver_window(const scene::Rect& window, float input_scale) {
  Tile wide = {with_margin(window, frame_), whole_.samples(), true, {}};
  Tile tile = {window, whole_.samples(), true, {}};
  std::vector<std::vector<float>> held;
  for (const FrameStore::Pass& pass : whole_.passes()) {
    if (pass.requested && !is_guide(pass.name)) continue;
    wide.passes.push_back({pass.name, pass.channels,
                           held.emplace_back(whole_.read(pass, wide.rect)), pass.requested});
  }
  for (const FrameStore::Pass& stored : whole_.passes()) {
    PassPixels pass = {stored.name, stored.channels, {}, stored.requested};
    if (!is_for_host(pass)) continue;
    if (takes_denoising(pass)) {
      const std::vector<float> noisy = whole_.read(stored, wide.rect);
      std::vector<float> values = noisy;
      pass.values = noisy;
      denoiser_->denoise(wide, pass, values, input_scale);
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
    if (!is_for_host(pass)) continue;
    const PixelBuffer buffer = buffers_.copy(pass.values);
    if (denoised && takes_denoising(pass)) {
      const Stopwatch denoising;
      denoiser_->denoise(tile, pass, buffer.values, 0);
      denoising_seconds_ = denoising.seconds();
      since_denoising_ = {};
    }
    if (request_.options.interactive && pass.name == "Combined") limit_to_half(buffer.values);
    picture.passes.push_back({std::string(pass.name), pass.channels, buffer.share()});
  }
  listener_.on_picture(picture);
}

void PictureMaker::announce_denoising(Progress progress) {
  progress.activity = "Denoising";
  listener_.on_progress(progress);
}

}  // namespace kiln::plugin
