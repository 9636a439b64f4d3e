#pragma once

#include <optional>
#include <string_view>

#include "engine/scene/items.h"

namespace kiln::geometry {

// The positions, each axis scaled and then moved.
scene::Attribute from_positions(const scene::Mesh& mesh, const scene::Vec3& scale,
                                const scene::Vec3& offset);

// The attributes that Kiln works out itself, as Cycles does: pointiness, random_per_island,
// curve_intercept, curve_length, curve_random and point_random. Nothing for another name or shape.
std::optional<scene::Attribute> derived_attribute(const scene::Mesh& mesh, std::string_view name);

}  // namespace kiln::geometry
