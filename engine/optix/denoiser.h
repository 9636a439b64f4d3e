#pragma once

#include <memory>
#include <span>

#include "engine/device/device.h"
#include "engine/optix/module/api.h"

namespace kiln::optix {

// Interleaved pixels in host memory.
struct DenoiseFrame {
  uint32_t width = 0;
  uint32_t height = 0;
  std::span<float> color;         // RGB or RGBA, denoised in place. Alpha is kept.
  std::span<const float> albedo;  // RGB, or empty.
  std::span<const float> normal;  // XYZ, or empty.
};

// The denoiser in NVIDIA's driver. One thread at a time may use it, and its calls throw Error.
class Denoiser {
 public:
  explicit Denoiser(std::unique_ptr<Device> gpu);
  ~Denoiser();
  Denoiser(const Denoiser&) = delete;
  Denoiser& operator=(const Denoiser&) = delete;

  void denoise(const DenoiseFrame& frame);
  // By the temporal model, with the help of the last frame that it had, if that was of the same
  // shape. `motion` has three channels: X and Y lead to where each pixel was then.
  void denoise_in_sequence(const DenoiseFrame& frame, std::span<const float> motion, bool follows);

 private:
  struct Model {
    Buffer state;
    Network* network = nullptr;
    NetworkKind kind = {};
    NetworkSetup setup = {};
  };

  void check(Result result) const;
  // Returns whether it was ready already.
  bool prepare(Model& model, const DenoiseFrame& frame);
  DenoiserImages upload(const DenoiseFrame& frame);
  void run(Model& model, const DenoiserImages& images, std::span<float> color);

  std::unique_ptr<Device> gpu_;
  std::unique_ptr<Api> api_;
  std::unique_ptr<Stream> stream_;
  Model still_, temporal_;  // A viewport takes them in turn.
  Buffer scratch_, color_, albedo_, normal_, flow_, output_, guide_, last_output_, last_guide_;
};

}  // namespace kiln::optix
