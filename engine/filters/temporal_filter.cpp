#include "engine/filters/temporal_filter.h"

#include <cmath>
#include <optional>
#include <utility>

#include "engine/filters/interleaved.h"

namespace kiln::filters {
namespace {

using kernel::float2;
using kernel::float3;
using kernel::square;
// Relative variances, at half the size: what the denoiser took away, and what it left in details.
using Noise = Image<float2>;

// These were fitted to the shots of tests/bench/denoised and to orbits of three race scenes, for
// the least flicker at no more error.
constexpr float kShareOfHistory = 0.7f;
constexpr int kCoarsestLevel = 5;
constexpr float kGuideTolerance = 0.007f;
constexpr float kTypicalVariance = 0.1f;
// The squared change that each of the two kinds of Noise explains.
constexpr float2 kPixelTolerance = {0.4f, 4};
constexpr float2 kFinestTolerance = {0.1f, 0.5f};
constexpr float2 kTolerancePerLevel = {0.4f, 0.25f};

constexpr float kLeastTrustInAShot = 0.2f;  // With less in the mean, there was a cut.

// Near 1 while `excess` is below 1, and soon near 0 above it.
float gate(float excess) { return 1 / (1 + square(excess)); }

Values energies_of(const Colors& colors) {
  return {colors.size(), [&](int x, int y) { return energy_of(colors(x, y)); }};
}

float explained_by(float2 noise, float2 tolerance) {
  return noise.x * tolerance.x + noise.y * tolerance.y + 1e-10f;
}

Colors difference(const Colors& one, const Colors& other) {
  return {one.size(), [&](int x, int y) { return one(x, y) - other(x, y); }};
}

Values local_energy_of(const Colors& band) { return blurred(halved(energies_of(band))); }

// A denoiser takes little away where it keeps detail. As for a Wiener filter, the noise there is
// about the geometric mean of the two.
Noise noise_of(const Frame& frame, const Colors& logarithms) {
  const Values removed = blurred(halved(Values(frame.size, [&](int x, int y) {
    const float3 noise = removed_from(frame.noisy, frame.denoised, frame.size, x, y);
    return 1 - 1 / (1 + energy_of(noise));  // A firefly counts as 1.
  })));
  const Values detail =
      local_energy_of(difference(logarithms, doubled(halved(logarithms), frame.size)));
  // Between pixels, the history's details are less exact.
  const Values between = halved(Values(frame.size, [&](int x, int y) {
    const float3 way = pixel_of(frame.motion, frame.size, x, y);
    const float3 share = each(way, [](float pixels) { return pixels - std::floor(pixels); });
    return 2 * (share.x * (1 - share.x) + share.y * (1 - share.y));
  }));
  return {removed.size(), [&](int x, int y) {
            return float2{removed(x, y) * std::sqrt(removed(x, y) / kTypicalVariance),
                          std::sqrt(removed(x, y) * detail(x, y)) / (1 + between(x, y))};
          }};
}

// Nothing if the pixel was outside the picture.
std::optional<float2> last_place(const Frame& frame, int x, int y) {
  const float3 way = pixel_of(frame.motion, frame.size, x, y);
  const float2 place = {float(x) + way.x, float(y) + way.y};
  const auto is_within = [](float at, int length) {
    return at > -0.5f && at < float(length) - 0.5f;
  };
  if (is_within(place.x, frame.size.width) && is_within(place.y, frame.size.height)) return place;
  return std::nullopt;
}

// What leads from each pixel's value back to the one that its surface had.
Colors way_back(const Frame& frame, const Colors& now, const Colors& last) {
  return {frame.size, [&](int x, int y) {
            const auto place = last_place(frame, x, y);
            return place ? interpolated(last, place->x, place->y) - now(x, y) : float3{};
          }};
}

// It also counts some way off, since the blurred rim of a fast object would leave a faint line.
Values mismatch_of(const Colors& albedo_change, const Colors& normal_change) {
  const Size size = albedo_change.size();
  const Colors albedo = blurred(albedo_change), normal = blurred(normal_change);
  const Values own(size, [&](int x, int y) {
    return length_squared(albedo(x, y)) + length_squared(normal(x, y)) / 4;
  });
  const Values half = halved(own);
  const Values wide = doubled(doubled(halved(half), half.size()), size);
  return {size, [&](int x, int y) { return own(x, y) + wide(x, y); }};
}

float mean_of(const Values& values) {
  const auto [width, height] = values.size();
  double total = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) total += values(x, y);
  }
  return float(total / width / height);
}

struct Accepted {
  Colors change;
  Values share;  // Of this level's band.
};

// Keeps each band of `change` where it is as weak as noise. Where a coarse band shows that the
// light has changed, finer ones are doubted too.
Accepted accepted_of(const Colors& change, const Noise& noise, float2 tolerance, int level) {
  const Size size = change.size();
  const auto accept = [&](const Colors& band, const auto& coarser_share,
                          const auto& coarser_change) {
    const Values energy = local_energy_of(band);
    const Values shares(energy.size(), [&](int x, int y) {
      return std::sqrt(coarser_share(x, y)) *
             gate(square(energy(x, y) / explained_by(noise(x, y), tolerance)));
    });
    Values share = doubled(shares, size);
    Colors kept(size,
                [&](int x, int y) { return band(x, y) * share(x, y) + coarser_change(x, y); });
    return Accepted{std::move(kept), std::move(share)};
  };
  if (level == kCoarsestLevel)
    return accept(change, [](int, int) { return 1.0f; }, [](int, int) { return float3{}; });
  const Colors half = halved(change);
  const Accepted coarser = accepted_of(
      half, halved(noise), {tolerance.x * kTolerancePerLevel.x, tolerance.y * kTolerancePerLevel.y},
      level + 1);
  return accept(difference(change, doubled(half, size)), coarser.share,
                doubled(coarser.change, size));
}

Colors mapped(std::span<const float> pixels, Size size, const auto& function) {
  return {size, [&](int x, int y) { return each(pixel_of(pixels, size, x, y), function); }};
}

// By these, a change of the light leaves a texture's detail usable.
Colors logarithms_of(const Frame& frame) {
  return mapped(frame.denoised, frame.size, [](float light) { return std::log(lifted(light)); });
}

}  // namespace

void TemporalFilter::apply(const Frame& frame, bool follows) {
  const Size size = frame.size;
  Layers now = {
      logarithms_of(frame),
      mapped(frame.albedo, size, [](float albedo) { return std::sqrt(kernel::saturate(albedo)); }),
      mapped(frame.normal, size, std::identity())};
  const Layers last = std::exchange(last_, std::move(now));
  if (!follows || last.color.size() != size) return;

  const Colors change = way_back(frame, last_.color, last.color);
  const Values mismatch = mismatch_of(way_back(frame, last_.albedo, last.albedo),
                                      way_back(frame, last_.normal, last.normal));
  const Values same_surface(size, [&](int x, int y) {
    return last_place(frame, x, y) ? gate(mismatch(x, y) / kGuideTolerance) : 0.0f;
  });
  if (mean_of(same_surface) < kLeastTrustInAShot) return;

  const Noise noise = noise_of(frame, last_.color), pixel_noise = doubled(noise, size);
  const Values energy = blurred(energies_of(change));
  const Colors trusted(size, [&](int x, int y) {
    return change(x, y) * (same_surface(x, y) *
                           gate(energy(x, y) / explained_by(pixel_noise(x, y), kPixelTolerance)));
  });
  const Colors accepted = accepted_of(trusted, noise, kFinestTolerance, 0).change;
  // The frame's own values are changed, so that those out of the logarithm's range stay.
  brighten(frame.denoised, size, [&](int x, int y) {
    return each(accepted(x, y) * kShareOfHistory, [](float step) { return std::expm1(step); });
  });
  last_.color = logarithms_of(frame);
}

}  // namespace kiln::filters
