#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

namespace kiln::film {

// How the albedo and normal guides are treated. The names are those of Cycles' settings.
enum class DenoisePrefilter : uint32_t {
  None,      // They are free of noise.
  Fast,      // They are denoised together with the colour.
  Accurate,  // They are denoised first.
};

enum class DenoiseQuality : uint32_t { Fast, Balanced, High };

struct DenoiseOptions {
  DenoisePrefilter prefilter = DenoisePrefilter::Accurate;
  DenoiseQuality quality = DenoiseQuality::High;
  bool operator==(const DenoiseOptions&) const = default;
};

constexpr float kMiddleGrey = 0.18f;  // The brightness that the filter was trained for.

// Interleaved pixels in host memory.
struct DenoiseFrame {
  uint32_t width = 0;
  uint32_t height = 0;
  std::span<float> color;         // RGB or RGBA, denoised in place. Alpha is kept.
  std::span<const float> albedo;  // RGB, or empty.
  std::span<const float> normal;  // XYZ, or empty. Used only together with the albedo.
  // Brings the colour to the brightness that the filter was trained for; 0 measures the frame.
  // Windows of a larger frame must share one, or their edges would show.
  float input_scale = 0;
};

// Two pictures of one tile with their guides, all RGB, in the memory of the device that renders.
struct DenoisePair {
  uint32_t width = 0;
  uint32_t height = 0;
  std::array<float*, 2> colors = {};  // Denoised in place.
  float* albedo = nullptr;
  float* normal = nullptr;
  bool is_on_gpu = false;
};

// A tile at twice its size, with its guides, all RGB, in the memory of the device that renders.
struct DenoiseQuarters {
  uint32_t width = 0;
  uint32_t height = 0;
  float* color = nullptr;   // Denoised in place.
  float* albedo = nullptr;  // These two may be null, and may be overwritten.
  float* normal = nullptr;
  bool is_on_gpu = false;
  uint32_t samples = 0;  // Of a pixel. They tell how noisy the guides are.
};

// Open Image Denoise, opened at run time. One thread at a time may use a Denoiser.
class Denoiser {
 public:
  // `library_hint` is the host's copy of the library or the folder that holds it, and may be
  // empty; an installed copy is the second choice. The `gpu`, by CUDA's number for it, is tried
  // before the CPU. Throws an Error that says why when there is no denoiser.
  Denoiser(const std::string& library_hint, std::optional<int> gpu);
  ~Denoiser();
  Denoiser(const Denoiser&) = delete;
  Denoiser& operator=(const Denoiser&) = delete;

  bool on_gpu() const;

  // Loads the networks that such frames need, which takes a GPU longer than to run them.
  void warm_up(const DenoiseOptions& options);

  // Frames of the same size and options reuse the filters. On an Error, which includes being
  // stopped, the colour is left as it was.
  void denoise(const DenoiseFrame& frame, const DenoiseOptions& options,
               const std::stop_token& stop = {});

  // Where the pixels lie, which must be where the denoiser runs.
  void denoise(const DenoisePair& pair, const std::stop_token& stop);
  void denoise(const DenoiseQuarters& quarters, const DenoiseOptions& options,
               const std::stop_token& stop);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kiln::film
