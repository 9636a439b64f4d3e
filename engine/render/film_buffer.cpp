#include "engine/render/film_buffer.h"

namespace kiln {
namespace {

struct PassInfo {
  const char* name;
  uint32_t channels;
};

constexpr PassInfo kPasses[] = {
#define KILN_PASS_INFO(identifier, name, channels) {name, channels},
    KILN_PASSES(KILN_PASS_INFO)
#undef KILN_PASS_INFO
};

}  // namespace

kernel::FilmView FilmBuffer::begin(const scene::Rect& rect, bool guides) {
  const size_t pixels = size_t{rect.width} * rect.height;
  const size_t passes = guides ? size_t{kernel::kPassCount} : 1;
  auto* sums = sums_.reserve<kernel::float4>(pixels * passes);
  device_.clear(sums, pixels * passes * sizeof *sums);
  pixels_.reserve<kernel::float4>(pixels * passes);
  kernel::FilmView view = {{}, rect.x, rect.y, rect.width, rect.height};
  for (size_t pass = 0; pass < passes; ++pass) view.passes[pass] = sums + pass * pixels;
  return view;
}

std::vector<PassPixels> FilmBuffer::resolve(Stream& stream, kernel::Launch launch, uint32_t samples,
                                            float exposure) {
  std::vector<PassPixels> passes;
  auto* next = pixels_.as<float>();
  for (uint32_t pass = 0; pass < kernel::kPassCount; ++pass) {
    if (launch.film.passes[pass] == nullptr) continue;
    const auto& [name, channels] = kPasses[pass];
    const uint32_t values = launch.film.width * launch.film.height * channels;
    launch.resolve = {next, kernel::Pass(pass), channels, 1 / float(samples),
                      pass == kernel::kCombined ? exposure : 1};
    stream.launch(kernel::Stage::resolve_film, launch, values);
    passes.push_back({name, channels, {next, values}});
    next += values;
  }
  stream.wait();
  return passes;
}

}  // namespace kiln
