#include "tests/statistical/lobes.h"

namespace kiln::kernel {
namespace {

const uint32_t kTangent = pack_direction({1, 0, 0});

Lobe chiang(float variance, float scale, float absorption, float offset) {
  Lobe lobe = white(LobeKind::ChiangHair, 0, {variance, scale, 1.55f, kTangent});
  lobe.color = with_w(splat(absorption), offset);
  lobe.tint = {variance, 0.035f, 0, 0};
  return lobe;
}

// Seen from so far that a pixel holds its whole width.
Lobe huang(float alpha, float aspect, float absorption) {
  Lobe lobe = white(LobeKind::HuangHair, 0, {alpha, aspect, 1.55f, kTangent});
  lobe.color = with_w(splat(absorption), pack_hair_span(0, 1));
  lobe.tint = with_w(splat(1), 0);
  return lobe;
}

Lobe simple(uint32_t side, float width) {
  Lobe lobe = white(LobeKind::SimpleHair, side, {0.2f, width, 1, kTangent});
  lobe.color.x = 0.1f;
  return lobe;
}

TEST(ChiangHair, SamplesFollowPdf) {
  for (const Lobe& lobe : {chiang(0.05f, 0.12f, 0.1f, 0.3f), chiang(0.5f, 0.6f, 1, -0.9f)}) {
    const float3 view = view_at(0.7f);
    EXPECT_TRUE(
        chi_square_fits([&](Random& random) { return direction_of(sample_of(lobe, view, random)); },
                        [&](float3 direction) { return value_of(lobe, view, direction).pdf; }));
  }
}

TEST(ChiangHair, ClearHairLosesNothing) {
  for (const Lobe& lobe : {chiang(0.02f, 0.12f, 0, 0.95f), chiang(0.8f, 0.6f, 0, -0.2f)}) {
    const float3 view = view_at(0.4f);
    EXPECT_NEAR(integrate([&](float3 out) { return value_of(lobe, view, out).value.x; }), 1, 0.005);
    EXPECT_NEAR(sampled_albedo(lobe, view), 1, 0.005);
  }
}

// Where both lights and samples go. As in Cycles, each also reaches where the other does not.
TEST(SimpleHair, SamplesFollowPdfAndCarryIt) {
  for (const Lobe& lobe :
       {simple(kReflects, 1), simple(kReflects, 0.3f), simple(kRefracts, 0.4f)}) {
    const float3 view = view_at(0.8f);
    const auto pdf = [&](float3 direction) {
      const bool returns = fiber_frame(lobe, view).to_local(direction).x > 0;
      return returns && lobe.has(kRefracts) ? 0.0f : value_of(lobe, view, direction).pdf;
    };
    float worst = 0;
    EXPECT_TRUE(chi_square_fits(
        [&](Random& random) -> std::optional<float3> {
          const LobeSample sample = sample_of(lobe, view, random);
          if (sample.flags == 0 || pdf(sample.direction) == 0) return std::nullopt;
          if (fabsf(sample.direction.x) < 0.99f)
            worst = max(worst, fabsf(sample.singular.pdf / pdf(sample.direction) - 1));
          return sample.direction;
        },
        pdf));
    EXPECT_LT(worst, 0.01f);
    EXPECT_NEAR(sampled_albedo(lobe, view), 1, 0.005);
  }
}

// It has no density, so samples are thinned by their weight. Black hair has only the reflection,
// the one order for which the two methods are meant to agree exactly.
TEST(HuangHair, WeightedSamplesFollowItsValue) {
  for (const Lobe& lobe : {huang(0.4f, 1, 1e6f), huang(0.3f, 0.6f, 1e6f)}) {
    const float3 view = view_at(0.8f);
    uint32_t noise = 0;
    EXPECT_TRUE(chi_square_fits(
        [&](Random& random) {
          const LobeSample sample = sample_of(lobe, view, random);
          return random.next() < sample.singular.value.x ? direction_of(sample) : std::nullopt;
        },
        [&](float3 direction) { return value_of(lobe, view, direction, ++noise).value.x; }));
  }
}

// Each wall's losses are put back only on average.
TEST(HuangHair, ClearHairLosesLittleAndAddsLittle) {
  for (const Lobe& lobe : {huang(0.1f, 1, 0), huang(0.3f, 0.7f, 0), huang(0.7f, 1, 0)}) {
    for (const float cosine : {0.5f, 0.95f})
      EXPECT_NEAR(sampled_albedo(lobe, view_at(cosine)), 1, 0.06) << lobe.shape.x << " " << cosine;
  }
}

}  // namespace
}  // namespace kiln::kernel
