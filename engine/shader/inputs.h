#pragma once

// Inputs that take more than reading one socket or property.

#include "engine/shader/lowering.h"
#include "engine/shader/working_space.h"

namespace kiln::shader {

// An input at the point and at the two offsets of a bump.
Words read_for_bump(NodeReader& node, std::string_view id, size_t width);
Words bump_heights_of(NodeReader& node);
Words bump_filter_width_of(NodeReader& node);

Words uv_tangents_of(NodeReader& node);
Words normal_map_tangents_of(NodeReader& node);

Words image_coordinates_of(NodeReader& node, Implicit fallback);
// A kernel::TileOut.
Words tile_at(NodeReader& node, const Words& vector);
Words through_texture_mapping(NodeReader& node, const Words& vector);
// A Switch. `inputs` are the value and the factor.
Words curve_extension_of(NodeReader& node, const Words& inputs);
// A Table, as given or made of linear stops.
Words ramp_table_of(NodeReader& node);
Words inverse_of(NodeReader& node, std::string_view matrix_property);

}  // namespace kiln::shader
