#include <set>
#include <vector>

#include "engine/tables/tables.h"
#include "kernel/sampling/shapes.h"
#include "kernel/sampling/sobol.h"
#include "tests/statistical/chi_square.h"

namespace kiln::kernel {
namespace {

float4 point(uint32_t pixel, uint32_t sample, uint32_t vertex = 0, uint32_t seed = 0) {
  return Sampler(&sobol_table(), {seed, 0, 0, 0}, pixel, sample).draw(SampleUse::Light, vertex);
}

size_t cell(float value, uint32_t cells) { return size_t(value * float(cells)); }

TEST(Sobol, EveryAlignedRunOfSamplesIsStratified) {
  for (const uint32_t first : {0U, 256U, 3U << 16}) {
    for (uint32_t columns = 1; columns <= 256; columns *= 2) {
      std::set<size_t> cells, along_z, along_w;
      for (uint32_t sample = first; sample < first + 256; ++sample) {
        const float4 at = point(77, sample);
        cells.insert(cell(at.x, columns) * 256 + cell(at.y, 256 / columns));
        along_z.insert(cell(at.z, 256));
        along_w.insert(cell(at.w, 256));
      }
      EXPECT_EQ(cells.size() + along_z.size() + along_w.size(), 3 * 256);
    }
  }
}

TEST(Sobol, PixelsVerticesAndSeedsAreIndependent) {
  constexpr uint32_t kPairs = 64000;
  const auto independent = [](const auto& other) {
    std::vector<double> observed(64);
    for (uint32_t pixel = 0; pixel < kPairs; ++pixel)
      ++observed[cell(point(pixel, 5).x, 8) * 8 + cell(other(pixel), 8)];
    return counts_fit(observed, std::vector<double>(64, kPairs / 64.0));
  };
  EXPECT_TRUE(independent([](uint32_t pixel) { return point(pixel + kPairs, 5).x; }));
  EXPECT_TRUE(independent([](uint32_t pixel) { return point(pixel, 5, 1).x; }));
  EXPECT_TRUE(independent([](uint32_t pixel) { return point(pixel, 5, 0, 1).x; }));
  EXPECT_TRUE(independent([](uint32_t pixel) { return point(pixel, 5).w; }));
}

TEST(Shapes, AnApertureIsSampledEvenly) {
  constexpr uint32_t kBlades = 5;
  constexpr float kArea = 2.3776413f;
  const auto pdf = [](float3 direction) {
    for (uint32_t blade = 0; blade < kBlades; ++blade) {
      const float angle = 0.4f + kTwoPi * float(blade) / kBlades;
      if (direction.x * cosf(angle) + direction.y * sinf(angle) > direction.z * cosf(kPi / kBlades))
        return 0.0f;
    }
    return 1 / (kArea * direction.z * direction.z * direction.z);
  };
  const auto sample = [](Random& random) {
    const float2 at = sample_polygon(kBlades, 0.4f, random.square());
    return normalize({at.x, at.y, 1});
  };
  EXPECT_TRUE(chi_square_fits(sample, pdf, {{0, 0, 1}, 0.3f}));
}

}  // namespace
}  // namespace kiln::kernel
