// The samplers of volumes and subsurfaces.

#include "kernel/subsurface/burley.h"
#include "kernel/subsurface/random_walk.h"
#include "kernel/volume/equiangular.h"
#include "tests/statistical/chi_square.h"

namespace kiln::kernel {
namespace {

constexpr float3 kUp = {0, 0, 1};

// Pearson's test of distances from `from` to `to`.
testing::AssertionResult distances_fit(const std::function<float(Random&)>& sample,
                                       const std::function<float(float)>& pdf, float from,
                                       float to) {
  constexpr int kCells = 32, kSamples = 200000, kSteps = 64;
  std::vector<double> observed(kCells), expected(kCells);
  Random random(1);
  for (int i = 0; i < kSamples; ++i)
    ++observed.at(std::min(int((sample(random) - from) / (to - from) * kCells), kCells - 1));
  const float step = (to - from) / (kCells * kSteps);
  for (int i = 0; i < kCells * kSteps; ++i)
    expected[i / kSteps] += pdf(from + (float(i) + 0.5f) * step) * step * kSamples;
  return counts_fit(observed, expected);
}

TEST(Phase, IsSampledWithItsDensityAndLosesNoLight) {
  for (const Phase phase : {Phase{0, 0, 0}, Phase{0.7f, 0, 0}, Phase{-0.4f, 0, 0}, Phase{0, 1, 0},
                            Phase{0.5f, 20, 0}}) {
    EXPECT_TRUE(chi_square_fits(
        [&](Random& random) {
          return around(kUp, phase.sample(random.next()).cosine, random.next());
        },
        [&](float3 direction) { return phase.evaluate(direction.z).pdf; }));
    EXPECT_NEAR(integrate([&](float3 direction) { return phase.evaluate(direction.z).value; }), 1,
                2e-3);
  }
}

// Its peak is too sharp for cells of directions, so this goes by the logarithm of the angle.
TEST(Phase, FournierForandIsSampledWithItsDensity) {
  const FournierForand water = FournierForand::of(1.33f, 0.1f);
  constexpr float kFrom = -10;
  const float beyond = 1 - water.share_within(expf(kFrom));
  EXPECT_NEAR(water.share_within(1), 1, 1e-4);
  EXPECT_TRUE(distances_fit(
      [&](Random& random) { return max(logf(water.sample(1 - beyond * random.next())), kFrom); },
      [&](float logarithm) {
        return water.density(expf(logarithm)) * 4 * kPi * expf(logarithm) / beyond;
      },
      kFrom, 0));
}

RaySegment upwards(float from, float to) { return {{}, kUp, from, to}; }

Emitter spot_at(float3 position, float3 axis, float half_angle) {
  Emitter lamp = {};
  lamp.head.kind = EmitterKind::Spot;
  lamp.shape.position = position;
  lamp.shape.axis = axis;
  lamp.beam.edge = cosf(half_angle);
  return lamp;
}

TEST(Equiangular, IsSampledWithItsDensity) {
  Emitter bulb = {}, strip = {};
  bulb.head.kind = EmitterKind::Point;
  bulb.shape.position = {0.3f, 0, 2};
  strip.head.kind = EmitterKind::Area;
  strip.shape = {{2, 0, 3}, 0, {0, 0.4f, 0}, 0, {0, 0, 0.4f}, 0, {-1, 0, 0}, 0};
  strip.beam = {0.1f, 1, 0, 0};
  for (const Emitter& lamp : {bulb, strip, spot_at({1, 0, 2}, {-1, 0, 0}, 0.6f)}) {
    const Equiangular aimed(upwards(0.5f, 5), lamp);
    EXPECT_TRUE(distances_fit([&](Random& random) { return aimed.sample(random.next()); },
                              [&](float t) { return aimed.pdf(t); }, aimed.from, aimed.to));
  }
}

TEST(Equiangular, KeepsToWhatASpotLights) {
  Random random(4);
  int lit = 0;
  for (int i = 0; i < 20000; ++i) {
    const float3 axis = around(kUp, 2 * random.next() - 1, random.next());
    const Emitter spot = spot_at((random.cube() - splat(0.5f)) * 6, axis, 0.1f + random.next());
    const float t = 4 * random.next();
    const float cosine = dot(normalize(kUp * t - spot.shape.position), axis);
    if (fabsf(cosine - spot.beam.edge) < 1e-3f) continue;
    lit += cosine > spot.beam.edge ? 1 : 0;
    ASSERT_EQ(Equiangular(upwards(0, 4), spot).pdf(t) > 0, cosine > spot.beam.edge) << i;
  }
  EXPECT_GT(lit, 1000);
}

TEST(Burley, ProbesOfAPlaneLoseNoLight) {
  Random random(2);
  float3 total = {};
  constexpr int kProbes = 100000;
  for (int i = 0; i < kProbes; ++i) {
    const BurleyProbe probe({1, 0.7f, 0.5f}, kUp, random.cube());
    if (probe.direction.z != 0 && probe.length > 0) total += probe.weight(probe.length / 2, kUp);
  }
  for (int channel = 0; channel < 3; ++channel)
    EXPECT_NEAR(component(total, channel) / kProbes, 1, 0.015);
}

// What leaves a half-space that is lit from all sides, by Kiln's walk and by a plain one.
TEST(RandomWalk, ReturnsWhatAPlainWalkDoes) {
  constexpr int kWalks = 60000;
  const float3 color = {0.8f, 0.5f, 0.2f};
  const SubsurfaceEvent event = {color, 0, {1, 0.4f, 0.1f}, 0, kUp, BssrdfMethod::VanDeHulst, 0};
  Random random(3);
  float3 guided = {};
  float plain[3] = {};
  for (int i = 0; i < kWalks; ++i) {
    const float3 entry = -sample_cosine_hemisphere(random.square());
    RandomWalk walk = {};
    walk.begin(event, entry, color, random.square(), mix_bits(i));
    for (float height = 0;;) {
      const float distance = walk.free_path();
      if (height + walk.direction.z * distance > 0) {
        guided += walk.leave(-height / walk.direction.z);
        break;
      }
      height += walk.direction.z * distance;
      if (!walk.scatter(distance)) break;
    }

    float height = logf(1 - random.next()) * -entry.z;
    uint32_t steps = 0;
    for (; height <= 0 && steps < RandomWalk::kMaxSteps; ++steps)
      height += logf(1 - random.next()) * (2 * random.next() - 1);
    for (int channel = 0; channel < 3 && height > 0; ++channel)
      plain[channel] += powf(van_de_hulst_albedo(component(color, channel), 0), float(steps));
  }
  for (int channel = 0; channel < 3; ++channel) {
    EXPECT_NEAR(component(guided, channel) / kWalks, plain[channel] / kWalks, 0.01);
    EXPECT_NEAR(plain[channel] / kWalks, component(color, channel), 0.02);
  }
}

}  // namespace
}  // namespace kiln::kernel
