#include "plugin/src/picture_maker.h"

#include "engine/base/error.h"
#include "plugin/src/frame.h"

namespace kiln::plugin {
namespace {

constexpr std::string_view kAlbedo = "Denoising Albedo";
constexpr std::string_view kNormal = "Denoising Normal";

std::span<const float> values_of(const Tile& tile, std::string_view name) {
  const auto pass = std::ranges::find(tile.passes, name, &PassPixels::name);
  return pass == tile.passes.end() ? std::span<const float>() : pass->values;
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
                           Listener& listener, std::stop_token stop)
    : frame_(rendered_rect(settings)),
      request_(request),
      denoiser_(denoiser),
      buffers_(buffers),
      listener_(listener),
      stop_(std::move(stop)) {
  // A missing library shows at once, and then the guides need not be rendered.
  if (denoiser_ != nullptr && denoiser_->is_settled(std::chrono::milliseconds(5))) {
    use_denoiser([](film::Denoiser& /*opened*/) {});
  }
}

bool PictureMaker::needs_guides() const {
  return denoiser_ != nullptr && request_.denoising.guides != Guides::None;
}

void PictureMaker::add(const Tile& tile, const Progress& progress) {
  if (!is_due_for_denoising(tile)) return deliver(tile, tile.finished, false);
  if (request_.options.divider == 1 && tile.rect != frame_) {
    if (tile.finished) keep_for_later(tile);
    if (request_.options.picture_interval >= 0) deliver(tile, false, false);
    return;
  }
  // A slow denoiser must leave half of the time for sampling.
  if (!tile.finished && since_denoising_.seconds() < denoising_seconds_) return;
  if (!request_.options.interactive) announce_denoising(progress);
  deliver(tile, tile.finished, true);
}

void PictureMaker::finish(const Progress& progress) {
  if (whole_.empty()) return;
  Tile tile{frame_, whole_samples_, true, {}};
  for (const WholePass& pass : whole_)
    tile.passes.push_back({pass.name, pass.channels, pass.values});
  announce_denoising(progress);
  deliver(tile, true, true);
}

bool PictureMaker::is_due_for_denoising(const Tile& tile) const {
  if (denoiser_ == nullptr) return false;
  const uint32_t start = request_.denoising.start_sample;
  const bool is_last = tile.finished && request_.options.sample_limit == 0;
  return is_last || (start > 0 && tile.samples >= start);
}

void PictureMaker::keep_for_later(const Tile& tile) {
  for (size_t index = 0; index < tile.passes.size(); ++index) {
    const PassPixels& pass = tile.passes[index];
    if (index == whole_.size()) {
      whole_.push_back({std::string(pass.name), pass.channels,
                        std::vector<float>(size_t{frame_.width} * frame_.height * pass.channels)});
    }
    paste(pass.values, tile.rect, whole_[index].values, frame_, pass.channels);
  }
  whole_samples_ = std::max(whole_samples_, tile.samples);
}

void PictureMaker::deliver(const Tile& tile, bool finished, bool denoised) {
  Picture picture{tile.rect, tile.samples, finished, {}};
  for (const PassPixels& pass : tile.passes) {
    const bool is_guide = pass.name == kAlbedo || pass.name == kNormal;
    if (is_guide && !request_.options.denoising_guides) continue;
    const PixelBuffer buffer = buffers_.copy(pass.values);
    if (denoised && picture.passes.empty()) denoise(tile, buffer.values);
    picture.passes.push_back({std::string(pass.name), pass.channels, buffer.share()});
  }
  listener_.on_picture(picture);
}

void PictureMaker::announce_denoising(Progress progress) {
  progress.activity = "Denoising";
  listener_.on_progress(progress);
}

void PictureMaker::denoise(const Tile& tile, std::span<float> color) {
  const Denoising& settings = request_.denoising;
  film::DenoiseFrame frame{tile.rect.width, tile.rect.height, color, {}, {}};
  if (settings.guides != Guides::None) frame.albedo = values_of(tile, kAlbedo);
  if (settings.guides == Guides::AlbedoAndNormal) frame.normal = values_of(tile, kNormal);
  const Stopwatch denoising;
  use_denoiser([&](film::Denoiser& denoiser) {
    denoiser.denoise(frame, {settings.prefilter, settings.quality}, stop_);
  });
  denoising_seconds_ = denoising.seconds();
  since_denoising_ = {};
}

}  // namespace kiln::plugin
