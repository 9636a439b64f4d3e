// Steps and null collisions along one ray, against the integrals that they estimate.

#include "engine/voxels/majorants.h"
#include "kernel/volume/tally.h"
#include "tests/statistical/chi_square.h"

namespace kiln::kernel {
namespace {

constexpr float kLength = 3, kMark = 1.3f;

// It is constant for each tenth of a unit, so steps of that length are exact too.
Medium medium_at(float t, bool is_grey = false) {
  const float density = t < 1 ? 0.3f : t < 1.2f ? 0.0f : t < 1.5f ? 4.0f : 0.6f;
  Medium medium;
  medium.extinction = (is_grey ? splat(1) : float3{1, 0.6f, 0.3f}) * density;
  medium.add_scattering(medium.extinction * (is_grey ? splat(1) : float3{0.9f, 0.5f, 1}), {});
  medium.emission = t > 0.9f && t < 1.6f ? float3{1, 2, 3} : float3{};
  return medium;
}

// For light that gets through, is emitted, is scattered before and after the mark by the light
// sample and by the bounce, and is scattered at the mark.
using Estimates = std::array<float3, 7>;

Estimates exact() {
  constexpr int kSteps = 3000;
  Estimates all = {splat(1)};
  for (int i = 0; i < kSteps; ++i) {
    const float step = kLength / kSteps, t = (float(i) + 0.5f) * step;
    const Medium medium = medium_at(t);
    const float3 reach = all[0] * mean_reach(medium.extinction, step);
    all[1] += reach * medium.emission;
    for (const int first : {2, 4}) all[first + (t < kMark ? 0 : 1)] += reach * medium.scattering;
    if (t > kMark && t - step < kMark) all[6] = all[0] * medium.scattering;
    all[0] *= exp(medium.extinction * -step);
  }
  return all;
}

Estimates estimates_in(const VolumeWalk& walk) {
  Estimates all = {walk.totals.throughput, walk.totals.emitted};
  all[walk.picked.t < kMark ? 2 : 3] = walk.picked.weight * walk.totals.scattered;
  all[walk.bounce.t < kMark ? 4 : 5] = walk.bounce.weight * walk.totals.bounce_scale;
  if (walk.marked.density > 0) all[6] = walk.marked.weight;
  return all;
}

// The first `count` means are within four standard errors, which are small.
testing::AssertionResult is_unbiased(const std::function<Estimates(Random&)>& estimate,
                                     size_t count = Estimates().size()) {
  constexpr int kRays = 200000;
  Random random(5);
  std::array<std::array<double, 2>, 3 * Estimates().size()> sums = {};
  for (int ray = 0; ray < kRays; ++ray) {
    const Estimates one = estimate(random);
    for (size_t i = 0; i < 3 * count; ++i) {
      const double value = component(one[i / 3], int(i % 3));
      sums[i] = {sums[i][0] + value, sums[i][1] + value * value};
    }
  }
  const Estimates expected = exact();
  for (size_t i = 0; i < 3 * count; ++i) {
    const double mean = sums[i][0] / kRays, right = component(expected[i / 3], int(i % 3));
    const double error = std::sqrt(std::max(sums[i][1] / kRays - mean * mean, 0.0) / kRays);
    if (!(std::abs(mean - right) < 4 * error + 2e-3 * right && error < 0.05 * right)) {
      return testing::AssertionFailure() << "estimate " << i / 3 << " in channel " << i % 3
                                         << " is " << mean << " +- " << error << ", not " << right;
    }
  }
  return testing::AssertionSuccess();
}

VolumeWalk planned(Random& random) {
  VolumeWalk walk = {};
  walk.plan.random = with_w(random.cube(), random.next());
  walk.plan.within_step = random.next();
  walk.plan.mark = kMark;
  walk.plan.noise = mix_bits(as_uint(random.next()));
  return walk;
}

// Cells of half a unit, whose bounds are these multiples of the true ones.
struct Cells {
  float least, most, floor;

  Majorant operator()(float t) const {
    const auto cell = size_t(t * 2);
    const float highs[] = {0.3f, 0.3f, 4, 0.6f, 0.6f, 0.6f};
    return {.least = cell == 2 ? 0 : highs[cell] * 0.3f * least,
            .most = highs[cell] * most,
            .glow = cell == 1 ? 1.0f : 0.0f,
            .cells = 2,
            .floor = floor,
            .exit = float(cell + 1) / 2};
  }
};

constexpr Cells kTight = {1, 1, 0.01f}, kLoose = {0, 3, 0.01f};
constexpr Cells kTooNarrow = {1.5f, 0.7f, 0.01f}, kBlind = {0, 0, 1.5f};

VolumeWalk tracked(Random& random, const Cells& cells, float smooth, float even_looks,
                   bool is_grey = false) {
  VolumeWalk walk = planned(random);
  Tally tally;
  tally.begin(splat(1), true, smooth, walk);
  Collisions collisions;
  collisions.begin({kLength, false, 0, even_looks, kMark}, random.next(), random.next());
  Look look = {};
  float depth = 0;
  while (!is_zero(tally.throughput) && collisions.advance(cells, walk.plan.noise, look, depth)) {
    tally.add_look(medium_at(collisions.distance(), is_grey), collisions.distance(), look, walk);
    tally.thin(0.4f, random.next());
  }
  tally.finish_looks(walk);
  return walk;
}

TEST(Steps, AreExactForAMediumThatIsConstantInEach) {
  EXPECT_TRUE(is_unbiased([](Random& random) {
    VolumeWalk walk = planned(random);
    Tally tally;
    tally.begin(splat(1), true, 1, walk);
    for (const auto [from, to] : {float2{0, 0.9f}, float2{0.9f, 1}, float2{1, 1.2f},
                                  float2{1.2f, 1.5f}, float2{1.5f, 1.6f}, float2{1.6f, kLength}})
      tally.add_step(medium_at((from + to) / 2), from, to - from, walk);
    tally.finish_steps(walk);
    return estimates_in(walk);
  }));
}

TEST(Steps, PickPlacesByWhatTheyScatterAndLoseNoLight) {
  const float3 coefficients[] = {{0.1f, 0.5f, 0.2f}, {2, 1, 0}};
  const auto arriving = [&](float t) {
    return exp(-(coefficients[0] * min(t, 1.0f) + coefficients[1] * max(t - 1, 0.0f)));
  };
  constexpr size_t kCells = 40, kRays = 100000;
  std::vector<double> observed(kCells), expected(kCells);
  Random random(3);
  for (size_t ray = 0; ray < kRays; ++ray) {
    VolumeWalk walk = planned(random);
    Tally tally;
    tally.begin(splat(1), true, 1, walk);
    for (const int step : {0, 1}) {
      Medium medium = {.extinction = coefficients[step]};
      medium.add_scattering(coefficients[step], {});
      tally.add_step(medium, float(step), 1, walk);
    }
    ASSERT_NEAR(tally.scattered + sum(tally.throughput), 3, 1e-5);
    ++observed[std::min(size_t(walk.picked.t / 2 * kCells), kCells - 1)];
  }
  for (size_t cell = 0; cell < kCells; ++cell) {
    const float from = 2.0f * float(cell) / kCells;
    expected[cell] =
        kRays * sum(arriving(from) - arriving(from + 2.0f / kCells)) / (3 - sum(arriving(2)));
  }
  EXPECT_TRUE(counts_fit(observed, expected));
}

TEST(NullCollisions, AreUnbiasedForAPathWhateverTheMajorants) {
  int number = 0;
  for (const Cells& cells : {kTight, kLoose, kTooNarrow, kBlind}) {
    for (const auto [smooth, even_looks] : {float2{1, 1}, float2{0.4f, 6}}) {
      EXPECT_TRUE(is_unbiased([&, smooth = smooth, even_looks = even_looks](Random& random) {
        return estimates_in(tracked(random, cells, smooth, even_looks));
      })) << "case "
          << number;
      ++number;
    }
  }
}

TEST(NullCollisions, AreUnbiasedForAShadowWhateverTheMajorants) {
  for (const Cells& cells : {kTight, kLoose, kTooNarrow, kBlind}) {
    const auto shadow = [&](Random& random) {
      Collisions collisions;
      collisions.begin({kLength, true, 0, 0, -1}, random.next(), 0);
      uint32_t noise = mix_bits(as_uint(random.next()));
      Look look = {};
      float depth = 0;
      float3 passed = splat(1);
      while (collisions.advance(cells, noise, look, depth))
        passed *= null_share(medium_at(collisions.distance()).extinction, look);
      return Estimates{passed * expf(-depth)};
    };
    EXPECT_TRUE(is_unbiased(shadow, 1)) << cells.most;
  }
}

// Otherwise weights would spread with each bounce in a cloud.
TEST(NullCollisions, LeaveAPathInAGreyMediumItsWeight) {
  Random random(6);
  for (int ray = 0; ray < 2000; ++ray) {
    const Estimates all = estimates_in(tracked(random, kLoose, 0.5f, 4, true));
    ASSERT_NEAR(average(all[0] + all[4] + all[5]), 1, 1e-4);
  }
}

// As the probes would find a ball of uneven density around (3, 2, 1), in clear air.
TEST(Majorants, HoldAlongRaysAndPassEmptySpaceInFewCells) {
  const auto density_at = [](float3 p) {
    return length(p - float3{3, 2, 1}) < 0.8f ? 20 + 15 * sinf(4 * p.x) : 0.0f;
  };
  for (const bool is_world : {false, true}) {
    const MajorantGrid grid = is_world
                                  ? voxels::world_grid(1 << 21)
                                  : voxels::grid_around({-4, -3, -2}, {5, 4, 3}, splat(1), 1 << 18);
    std::vector<ProbedCorner> corners(voxels::corner_count(grid));
    for (size_t i = 0; i < corners.size(); ++i) {
      const size_t width = grid.size[0] + 1, row = i / width, layer = row / (grid.size[1] + 1);
      const float density = density_at(grid.position_of(
          {float(i % width), float(row % (grid.size[1] + 1)), float(layer)}, is_world));
      corners[i] = {Coarse::below(density), Coarse::above(density), 0};
    }
    std::vector<MajorantCell> cells(voxels::cell_count(grid));
    EXPECT_GE(voxels::find_majorants({grid, is_world, splat(1), corners}, cells).most(), 30);

    Random random(7);
    constexpr int kRays = 500;
    int visited = 0, looks = 0, wrong = 0;
    for (int i = 0; i < kRays; ++i) {
      const float3 origin = (random.cube() - splat(0.5f)) * 4;
      const float3 direction = i % 10 == 0
                                   ? float3{0, -0.0f, -1}
                                   : normalize(float3{2.5f, 1.5f, 0.5f} + random.cube() - origin);
      const GridRay ray(grid, cells.data(), is_world, origin, direction, 1);
      for (float t = 0; t < 9; ++visited) {
        const Majorant here = ray.at(t);
        if (here.exit == kLargest) break;
        const float density = density_at(origin + direction * mix(t, here.exit, random.next()));
        looks += density > 0 ? 1 : 0;
        wrong += density < here.least || density > here.most ? 1 : 0;
        t = here.exit;
      }
    }
    EXPECT_GT(looks, kRays);
    EXPECT_LT(wrong, looks / (is_world ? 2 : 20)) << is_world;
    EXPECT_LT(visited, 45 * kRays) << is_world;
  }
}

}  // namespace
}  // namespace kiln::kernel
