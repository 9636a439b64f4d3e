#pragma once

// A host's description of an item, checked and copied. Bulk data goes straight to the memory
// that a worker reads.

#include "engine/scene/items.h"
#include "kiln/kiln.h"

namespace kiln::api {

scene::Mesh item_of(const kiln_mesh* given);
scene::Image item_of(const kiln_image* given);
scene::Material item_of(const kiln_material* given);
scene::Light item_of(const kiln_light* given);
scene::Object item_of(const kiln_object* given);
scene::World item_of(const kiln_world* given);
scene::Camera item_of(const kiln_camera* given);
scene::Settings item_of(const kiln_settings* given);
scene::Bake item_of(const kiln_bake* given);

// An item as C sees it, pointing to the item's own text and arrays.
kiln_camera view_of(const scene::Camera& camera);
kiln_settings view_of(const scene::Settings& settings);

}  // namespace kiln::api
