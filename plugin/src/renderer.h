#pragma once

// What the C interface and the viewport ask of a session, wherever it runs.

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/film/denoiser.h"
#include "engine/session/session.h"
#include "plugin/src/devices.h"

namespace kiln::plugin {

struct Pass {
  std::string name;
  uint32_t channels = 0;
  Array<float> values;
};

// A Tile that owns its pixels.
struct Picture {
  scene::Rect rect;
  uint32_t samples = 0;
  bool finished = false;
  std::vector<Pass> passes;
};

enum class Guides : uint32_t { None, Albedo, AlbedoAndNormal };

enum class DenoiserKind : uint32_t { OpenImageDenoise, Optix };

// See kiln_denoising.
struct Denoising {
  bool enabled = false;
  std::string library;
  Guides guides = Guides::AlbedoAndNormal;
  film::DenoisePrefilter prefilter = film::DenoisePrefilter::Accurate;
  film::DenoiseQuality quality = film::DenoiseQuality::High;
  uint32_t start_sample = 0;  // Of unfinished pictures; 0 is never.
  bool use_gpu = false;
  DenoiserKind denoiser = DenoiserKind::OpenImageDenoise;
  bool steers_sampling = false;
  bool temporal = false;
  bool follows = false;
  std::string sequence = {};
};

struct Request {
  RenderOptions options;
  Denoising denoising;
};

// Called on the thread that renders. It may block to pause.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void on_picture(const Picture& picture) = 0;
  virtual void on_progress(const Progress& progress) = 0;
  virtual void on_warning(const std::string& message) = 0;
};

// See Session. Calls must not overlap, except for the last two.
class Renderer {
 public:
  virtual ~Renderer() = default;
  virtual DeviceReport device(const std::stop_token& stop) = 0;
  virtual std::string why_no_image_module() = 0;
  virtual std::string why_unreadable(const scene::Image& image) = 0;
  virtual void prepare(const scene::Scene& scene) = 0;
  virtual RenderStatistics render(const scene::Scene& scene, const Request& request,
                                  Listener& listener, const std::stop_token& stop) = 0;
  virtual void release() = 0;

  virtual int64_t worker_id() const { return 0; }
  // Makes this and every later call fail at once, if that can be done safely.
  virtual void abandon() {}
};

inline scene::Rect rendered_rect(const scene::Settings& settings) {
  const bool has_border = settings.border.width > 0 && settings.border.height > 0;
  return has_border ? settings.border : scene::Rect{0, 0, settings.width, settings.height};
}

}  // namespace kiln::plugin
