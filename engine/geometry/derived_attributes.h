#pragma once

#include <optional>
#include <string_view>

#include "engine/scene/items.h"

namespace kiln::geometry {

// The attributes that Kiln works out itself, as Cycles does: pointiness, random_per_island,
// curve_intercept, curve_length, curve_random and point_random. Nothing for another name or shape.
std::optional<scene::Attribute> derived_attribute(const scene::Mesh& mesh, std::string_view name);

}  // namespace kiln::geometry
