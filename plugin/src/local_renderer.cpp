#include "plugin/src/local_renderer.h"

#include "engine/base/error.h"
#include "engine/image/module.h"
#include "engine/scene/bake.h"
#include "engine/scene/validate.h"
#include "plugin/src/picture_maker.h"

namespace kiln::plugin {
namespace {

class Relay : public RenderListener {
 public:
  Relay(PictureMaker& pictures, PassDenoiser* denoiser, Listener& listener, bool on_gpu,
        std::atomic<bool>& waiting)
      : pictures_(pictures),
        denoiser_(denoiser),
        listener_(listener),
        on_gpu_(on_gpu),
        waiting_for_gpu_(waiting) {}
  ~Relay() override { waiting_for_gpu_ = false; }

  void on_tile(const Tile& tile) override {
    away_from_engine([&] { pictures_.add(tile, progress_); });
  }
  void on_progress(const Progress& progress) override {
    progress_ = progress;
    away_from_engine([&] { listener_.on_progress(progress); });
  }
  void on_warning(const std::string& message) override {
    away_from_engine([&] { listener_.on_warning(message); });
  }
  bool denoise(const film::DenoisePair& pair) override {
    bool is_done = false;
    away_from_engine([&] { is_done = denoiser_->denoise(pair); });
    return is_done;
  }
  bool denoise_quarters(const film::DenoiseQuarters& quarters) override {
    bool is_done = false;
    away_from_engine([&] {
      pictures_.announce_denoising(progress_);
      is_done = denoiser_->denoise(quarters);
    });
    return is_done;
  }
  void finish() {
    if (denoiser_ != nullptr)
      away_from_engine([&] { pictures_.finish(progress_, denoiser_->window_size()); });
  }

 private:
  void away_from_engine(const auto& work) {
    waiting_for_gpu_ = false;
    work();
    waiting_for_gpu_ = on_gpu_ && progress_.phase == Phase::Rendering;
  }

  PictureMaker& pictures_;
  PassDenoiser* denoiser_;
  Listener& listener_;
  bool on_gpu_;
  std::atomic<bool>& waiting_for_gpu_;
  Progress progress_;
};

PassDenoiser::Use use_of(const scene::Scene& scene, const RenderOptions& options) {
  if (options.interactive) return PassDenoiser::Use::Viewport;
  return bakes(scene.bake, scene::BakeType::Shadow) ? PassDenoiser::Use::BakedShadows
                                                    : PassDenoiser::Use::Frame;
}

RenderOptions options_for(const Request& request, PassDenoiser::Use use) {
  const Denoising& denoising = request.denoising;
  RenderOptions options = request.options;
  if (!denoising.enabled) return options;
  options.catcher_parts = true;
  options.motion_guide = denoising.temporal;
  options.steers = denoising.steers_sampling && !options.interactive;
  options.quarters = (denoising.steers_sampling || denoising.temporal) &&
                     use == PassDenoiser::Use::Frame &&
                     denoising.denoiser == DenoiserKind::OpenImageDenoise;
  return options;
}

}  // namespace

LocalRenderer::LocalRenderer(const std::string& device, uint64_t memory_limit, Tracing tracing,
                             SharedPool picture_memory)
    : session_(device, memory_limit, tracing), buffers_(std::move(picture_memory)) {}

DeviceReport LocalRenderer::device(const std::stop_token& /*stop*/) {
  return report_of(session_.device());
}

std::string LocalRenderer::why_no_image_module() { return image::why_no_image_module(); }

std::string LocalRenderer::why_unreadable(const scene::Image& image) {
  return image::why_unreadable(image);
}

void LocalRenderer::prepare(const scene::Scene& scene) { session_.prepare(scene); }

RenderStatistics LocalRenderer::render(const scene::Scene& scene, const Request& request,
                                       Listener& listener, const std::stop_token& stop) {
  scene::check_references(scene);
  Denoising denoising = request.denoising;
  const PassDenoiser::Use use = use_of(scene, request.options);
  RenderOptions options = options_for(request, use);
  const bool on_gpu = session_.device().info.ordinal >= 0;
  if (options.steers || options.quarters) denoising.use_gpu = on_gpu;  // Where the film lies.
  if (!denoisers_) denoisers_.emplace(session_.device().info);
  std::optional<PassDenoiser> denoiser;
  if (denoising.enabled) {
    denoiser.emplace(
        *denoisers_, denoising, use,
        [&](const std::string& message) { listener.on_warning(message); }, stop);
  }
  PassDenoiser* const chosen = denoiser ? &*denoiser : nullptr;
  PictureMaker pictures(scene.settings, request, chosen, buffers_, listener, stop);
  options.denoising_guides |= pictures.needs_guides();
  Relay relay(pictures, chosen, listener, on_gpu, waiting_for_gpu_);
  // A history gains only from new noise. Without one, the same noise flickers less.
  std::optional<scene::Scene> reseeded;
  if (options.interactive && options.motion_guide)
    reseeded.emplace(scene).settings.seed += denoisers_->pictures_in_sequence;
  RenderStatistics statistics = session_.render(reseeded ? *reseeded : scene, options, relay, stop);
  relay.finish();
  throw_if_stopped(stop);
  return statistics;
}

void LocalRenderer::release() {
  session_.release();
  buffers_.clear();
  denoisers_.reset();
}

}  // namespace kiln::plugin
