#pragma once

// What rows of the node list call for inputs that take more than reading one socket or property.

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

// In box_input.cpp

// The colour and alpha of an image node that reads the texture cache.
Words cached_image(NodeReader& node, Implicit fallback);
// The colour and alpha of an Image Texture node with box projection.
Words box_projected_image(NodeReader& node);

// In closure_inputs.cpp

// A kernel::Roughness. The Principled and Metallic BSDFs stretch it as Disney's model does.
enum class Anisotropy { Glossy, Metallic, Principled };
Words roughness_of(NodeReader& node, Anisotropy style);

bool has_film(NodeReader& node);
bool has_film_on_metal(NodeReader& node);
bool has_dispersion(NodeReader& node);
Words film_of(NodeReader& node);

// The part of a Principled weight that Thin Wall takes, and the part that it leaves.
Words thin_share_of(NodeReader& node, std::string_view id);
Words solid_share_of(NodeReader& node, std::string_view id);
Words glass_sheet_of(NodeReader& node);

Words hair_parameters_of(NodeReader& node);
Words curve_normal_of(NodeReader& node);

// In medium_inputs.cpp

// The kernel::SubsurfaceEntry of a Principled BSDF.
Words subsurface_entry_of(NodeReader& node);

// An input of a Principled Volume, times the grid that its attribute names.
Words with_grid(NodeReader& node, const std::string& id, size_t width);
Words temperature_of(NodeReader& node);

// In ies_input.cpp

// The kernel::LightProfile of an IES Texture node.
Words light_profile_of(NodeReader& node);

// The Vector input of that node: if unlinked, the way to the receiver in the lamp's space.
Words light_direction_of(NodeReader& node);

// In raycast_input.cpp

// A kernel::RaycastIn.
Words raycast_inputs_of(NodeReader& node);

// Outputs "Attribute_N" and "Attribute_N_Alpha" read the attribute that input "Value_N" names.
Words raycast_attribute_of(NodeReader& node, const Source& wanted);

// In sky_input.cpp

// Whether a Sky Texture node uses one of the models that are baked.
bool is_physical_sky(const NodeReader& node);

// A kernel::BakedSky.
Words baked_sky_of(NodeReader& node);

// Of the Preetham and Hosek/Wilkie skies.
Words sun_direction_of(const NodeReader& node);
// A Table.
Words hosek_wilkie_fit_of(NodeReader& node);

}  // namespace kiln::shader
