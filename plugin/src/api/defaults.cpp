// The init function of each struct that a host fills in.

#include "plugin/src/api/boundary.h"

namespace {

template <typename C>
void init(C* destination, size_t size) {
  kiln::api::copy_out(kiln::api::kDefaults<C>, destination, size);
}

}  // namespace

void kiln_attribute_init(kiln_attribute* attribute, size_t size) { init(attribute, size); }
void kiln_grid_init(kiln_grid* grid, size_t size) { init(grid, size); }
void kiln_mesh_init(kiln_mesh* mesh, size_t size) { init(mesh, size); }
void kiln_image_init(kiln_image* image, size_t size) { init(image, size); }
void kiln_material_init(kiln_material* material, size_t size) { init(material, size); }
void kiln_light_init(kiln_light* light, size_t size) { init(light, size); }
void kiln_object_init(kiln_object* object, size_t size) { init(object, size); }
void kiln_world_init(kiln_world* world, size_t size) { init(world, size); }
void kiln_camera_init(kiln_camera* camera, size_t size) { init(camera, size); }
void kiln_settings_init(kiln_settings* settings, size_t size) { init(settings, size); }
void kiln_bake_init(kiln_bake* bake, size_t size) { init(bake, size); }
void kiln_denoising_init(kiln_denoising* denoising, size_t size) { init(denoising, size); }
void kiln_session_options_init(kiln_session_options* options, size_t size) { init(options, size); }
void kiln_render_options_init(kiln_render_options* options, size_t size) { init(options, size); }
void kiln_viewport_options_init(kiln_viewport_options* options, size_t size) {
  init(options, size);
}
