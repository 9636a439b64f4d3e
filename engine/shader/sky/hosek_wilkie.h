#pragma once

#include <vector>

namespace kiln::shader::sky {

// The table that kernel::hosek_wilkie_sky reads: A to I and the mean radiance, each as XYZ.
std::vector<float> hosek_wilkie_table(float sun_elevation, float turbidity, float ground_albedo);

}  // namespace kiln::shader::sky
