#include "engine/filters/temporal_filter.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>
#include <vector>

namespace kiln::filters {
namespace {

using Pattern = std::function<float(float x, float y)>;

float grey(float /*x*/, float /*y*/) { return 0.5f; }
float ripples(float x, float y) { return 0.5f + 0.2f * std::sin(x / 3) * std::sin(y / 4); }

// Frames whose noisy picture is 30% off, and whose denoised one has 3% left.
class Sequence : public testing::Test {
 protected:
  struct Shot {
    Pattern albedo = ripples;
    Pattern light = [](float /*x*/, float /*y*/) { return 1.0f; };
    kernel::float2 motion = {};
    float noise = 0.3f;
    float normal = 1;
  };
  struct Result {
    std::vector<float> truth, alone, filtered;
  };

  Result next(const Shot& shot, bool follows = true) {
    Result result;
    std::vector<float> noisy, albedo, normal, motion;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const float color = shot.albedo(float(x), float(y));
        const float truth = color * shot.light(float(x), float(y));
        const float denoised = truth * (1 + shot.noise / 10 * normal_(random_));
        result.truth.insert(result.truth.end(), {truth, truth, truth, 0.25f});
        result.alone.insert(result.alone.end(), {denoised, denoised, denoised, 0.25f});
        noisy.insert(noisy.end(), 4, truth * (1 + shot.noise * normal_(random_)));
        albedo.insert(albedo.end(), 3, color);
        normal.insert(normal.end(), {0, 0, shot.normal});
        motion.insert(motion.end(), {shot.motion.x, shot.motion.y, 0});
      }
    }
    spoil(result.alone, motion);
    result.filtered = result.alone;
    filter_.apply({size, result.filtered, noisy, albedo, normal, motion}, follows);
    return result;
  }

  static double distance(const std::vector<float>& one, const std::vector<float>& other) {
    double squares = 0;
    for (size_t i = 0; i < one.size(); ++i) squares += std::pow(one[i] - other[i], 2);
    return std::sqrt(squares / double(one.size()));
  }
  static double share_of_error(const Result& result) {
    return distance(result.filtered, result.truth) / distance(result.alone, result.truth);
  }

  Size size = {97, 66};
  std::function<void(std::vector<float>&, std::vector<float>&)> spoil = [](auto&...) {};

 private:
  TemporalFilter filter_;
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::normal_distribution<float> normal_;
};

TEST_F(Sequence, ThatStandsStillFlickersAThirdAsMuch) {
  Result last = next({});
  EXPECT_EQ(last.filtered, last.alone);
  for (int frame = 0; frame < 6; ++frame) {
    const Result now = next({});
    EXPECT_LT(distance(now.filtered, last.filtered), distance(now.alone, last.alone) / 3);
    EXPECT_LT(share_of_error(now), 0.85);
    for (size_t i = 3; i < now.filtered.size(); i += 4) ASSERT_EQ(now.filtered[i], 0.25f);
    last = now;
  }
  EXPECT_LT(share_of_error(last), 0.5);
}

TEST_F(Sequence, FollowsItsMotionVectors) {
  const auto error_after_a_pan = [&](float sign) {
    Result last;
    for (int frame = 0; frame < 6; ++frame) {
      const auto panned = [&](float x, float y) {
        return ripples(x - 2.5f * float(frame), y + 1.25f * float(frame));
      };
      last = next({.albedo = panned, .motion = {-2.5f * sign, 1.25f * sign}}, frame > 0);
    }
    return share_of_error(last);
  };
  EXPECT_LT(error_after_a_pan(1), 0.65);
  EXPECT_GT(error_after_a_pan(-1), 0.9);
}

TEST_F(Sequence, LeavesNoTrailOfAShadow) {
  Result last;
  for (int frame = 0; frame < 4; ++frame) {
    const auto shadow = [&](float x, float /*y*/) {
      return std::abs(x - 20 * float(frame + 1)) < 8 ? 0.3f : 1.0f;
    };
    last = next({.albedo = grey, .light = shadow});
    EXPECT_LE(share_of_error(last), 1);
  }
  double where_it_was = 0;
  for (int y = 0; y < size.height; ++y)
    where_it_was += last.filtered[4 * size_t(y * size.width + 60)];
  EXPECT_NEAR(where_it_was / size.height, 0.5, 0.005);
}

TEST_F(Sequence, KeepsUpWithALightThatFades) {
  for (int frame = 0; frame < 5; ++frame) {
    const auto fading = [&](float /*x*/, float /*y*/) { return 1 - 0.05f * float(frame); };
    EXPECT_LE(share_of_error(next({.light = fading})), 1);
  }
}

TEST_F(Sequence, StartsAfreshWhenToldAtACutAndAtAnotherSize) {
  const auto is_unchanged = [](const Result& result) { return result.filtered == result.alone; };
  next({});
  EXPECT_FALSE(is_unchanged(next({})));
  EXPECT_TRUE(is_unchanged(next({}, false)));
  EXPECT_FALSE(is_unchanged(next({})));
  EXPECT_TRUE(is_unchanged(next({.normal = 0.5f})));
  EXPECT_FALSE(is_unchanged(next({.normal = 0.5f})));
  EXPECT_TRUE(is_unchanged(next({.motion = {1e30f, 0}, .normal = 0.5f})));
  size = {66, 97};
  EXPECT_TRUE(is_unchanged(next({.normal = 0.5f})));
}

TEST_F(Sequence, LeavesAConvergedFrameAlone) {
  next({});
  const Result converged = next({.noise = 0});
  EXPECT_LT(distance(converged.filtered, converged.truth), 1e-6);
}

TEST_F(Sequence, SpreadsNoBadValue) {
  spoil = [](std::vector<float>& color, std::vector<float>& motion) {
    color[400] = motion[900] = NAN;
    color[800] = INFINITY;
    color[1200] = -3;
    color[1600] = 3e38f;
  };
  next({});
  spoil = [](auto&...) {};
  for (int frame = 0; frame < 2; ++frame) EXPECT_LT(share_of_error(next({})), 1);
}

TEST_F(Sequence, MayBeOfAnySize) {
  for (const Size tiny : {Size{1, 1}, Size{2, 35}, Size{33, 1}}) {
    size = tiny;
    next({});
    const Result result = next({});
    EXPECT_LT(distance(result.filtered, result.truth), 0.05);
  }
}

}  // namespace
}  // namespace kiln::filters
