#pragma once

// Inputs of shader nodes that take more than reading one socket.

#include "engine/shader/lowering.h"

namespace kiln::shader {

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

Words hair_look_of(NodeReader& node);
Words curve_normal_of(NodeReader& node);

}  // namespace kiln::shader
