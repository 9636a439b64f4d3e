#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <optional>
#include <random>
#include <span>

#include "kernel/base/transform.h"

namespace kiln::kernel {

class Random {
 public:
  explicit Random(uint32_t seed) : engine_(seed) {}
  float next() { return float(engine_() >> 8) * 0x1p-24f; }
  float2 square() { return {next(), next()}; }
  float3 cube() { return {next(), next(), next()}; }

 private:
  std::mt19937 engine_;
};

// The directions within `height` (one minus a cosine) of an axis.
struct Cap {
  float3 axis = {0, 0, 1};
  float height = 2;
};

// Pearson's test at the 0.01% level. Cells that expect few samples are pooled.
testing::AssertionResult counts_fit(std::span<const double> observed,
                                    std::span<const double> expected);

// Whether `sample` makes directions with the density `pdf`, and none outside the cap.
testing::AssertionResult chi_square_fits(
    const std::function<std::optional<float3>(Random&)>& sample,
    const std::function<float(float3)>& pdf, const Cap& cap = {});

double integrate(const std::function<float(float3)>& function, const Cap& cap = {});

}  // namespace kiln::kernel
