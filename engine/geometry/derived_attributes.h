#pragma once

#include <optional>
#include <string_view>

#include "engine/geometry/geometry.h"

namespace kiln::geometry {

// The positions, each axis scaled and then moved.
scene::Attribute from_positions(const Common& geometry, const scene::Vec3& scale,
                                const scene::Vec3& offset);

// The attributes that Kiln works out itself, as Cycles does: pointiness, random_per_island,
// curve_intercept, curve_length, curve_random and point_random. Nothing for another name or kind.
std::optional<scene::Attribute> derived_attribute(const Geometry& geometry, std::string_view name);

}  // namespace kiln::geometry
