#pragma once

#include <atomic>
#include <optional>

#include "plugin/src/denoisers.h"
#include "plugin/src/pixel_buffers.h"
#include "plugin/src/renderer.h"

namespace kiln::plugin {

// The engine and the denoiser, in this process.
class LocalRenderer : public Renderer {
 public:
  LocalRenderer(const std::string& device, uint64_t memory_limit, Tracing tracing,
                SharedPool picture_memory);

  DeviceReport device(const std::stop_token& stop) override;
  std::string why_no_image_module() override;
  std::string why_unreadable(const scene::Image& image) override;
  void prepare(const scene::Scene& scene) override;
  RenderStatistics render(const scene::Scene& scene, const Request& request, Listener& listener,
                          const std::stop_token& stop) override;
  void release() override;

  // True while a GPU samples. Launches are short, so if the progress then stands still, the GPU
  // is stuck. From any thread.
  bool is_waiting_for_gpu() const { return waiting_for_gpu_; }

 private:
  Session session_;
  PixelBuffers buffers_;
  std::atomic<bool> waiting_for_gpu_ = false;
  std::optional<Denoisers> denoisers_;
};

}  // namespace kiln::plugin
