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
  Relay(PictureMaker& pictures, Listener& listener, bool on_gpu, std::atomic<bool>& waiting)
      : pictures_(pictures), listener_(listener), on_gpu_(on_gpu), waiting_for_gpu_(waiting) {}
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
  void finish() {
    away_from_engine([&] { pictures_.finish(progress_); });
  }

 private:
  void away_from_engine(const auto& work) {
    waiting_for_gpu_ = false;
    work();
    waiting_for_gpu_ = on_gpu_ && progress_.phase == Phase::Rendering;
  }

  PictureMaker& pictures_;
  Listener& listener_;
  bool on_gpu_;
  std::atomic<bool>& waiting_for_gpu_;
  Progress progress_;
};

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
  const Denoising& denoising = request.denoising;
  if (denoising.enabled && !(denoiser_ && denoiser_->suits(denoising)))
    denoiser_.emplace(denoising, std::max(session_.device().info.ordinal, 0));
  PictureMaker pictures(scene.settings, request, denoising.enabled ? &*denoiser_ : nullptr,
                        buffers_, listener, stop, bakes(scene.bake, scene::BakeType::Shadow));
  RenderOptions options = request.options;
  options.denoising_guides |= pictures.needs_guides();
  Relay relay(pictures, listener, session_.device().info.ordinal >= 0, waiting_for_gpu_);
  RenderStatistics statistics = session_.render(scene, options, relay, stop);
  relay.finish();
  throw_if_stopped(stop);
  return statistics;
}

void LocalRenderer::release() {
  session_.release();
  buffers_.clear();
  denoiser_.reset();
}

}  // namespace kiln::plugin
