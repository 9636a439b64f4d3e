#pragma once

#include "engine/shader/lowering.h"

namespace kiln::shader {

// Whether a Sky Texture node uses one of the models that are baked.
bool is_physical_sky(const NodeReader& node);

// A kernel::BakedSky.
Words baked_sky_of(NodeReader& node);

// Of the Preetham and Hosek/Wilkie skies.
Words sun_direction_of(const NodeReader& node);
// A Table.
Words hosek_wilkie_fit_of(NodeReader& node);

}  // namespace kiln::shader
