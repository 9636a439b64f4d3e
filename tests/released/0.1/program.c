/* A host of release 0.1, which must never change: program [SCENE.kiln] > RGBA floats.
 * Each struct ends at a page that cannot be touched, so a library that goes past one crashes. */
#define _DEFAULT_SOURCE
#include <kiln/kiln.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define FRESH(type, name)                \
  type* name = at_a_cliff(sizeof *name); \
  type##_init(name, sizeof *name)

static void* at_a_cliff(size_t size) {
  const size_t page = (size_t)sysconf(_SC_PAGESIZE);
  char* pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED || mprotect(pages + page, page, PROT_NONE) != 0) abort();
  return pages + page - size;
}

static void check(kiln_status status) {
  if (status == KILN_OK) return;
  (void)fprintf(stderr, "%s\n", kiln_last_error());
  exit(1);
}

static void on_tile(void* user, const kiln_tile* tile) {
  const size_t pixels = (size_t)tile->rect.width * tile->rect.height;
  if (tile->finished && fwrite(tile->passes[0]->values, 4 * sizeof(float), pixels, user) != pixels)
    abort();
}

static void add_materials(kiln_scene* scene) {
  FRESH(kiln_image, image);
  image->width = image->height = 2;
  image->is_data = 1;
  image->pixels = (uint8_t[]){200, 0, 0, 255, 0, 200, 0, 255, 0, 0, 200, 255, 200, 200, 0, 255};
  check(kiln_scene_set_image(scene, 1, image));
  FRESH(kiln_material, material);
  material->graph =
      "{\"version\": 1, \"trees\": [{\"output\": 2, \"nodes\": ["
      "{\"type\": \"ShaderNodeTexImage\", \"properties\": {\"image\": 1}},"
      "{\"type\": \"ShaderNodeBsdfDiffuse\","
      " \"inputs\": {\"Color\": {\"type\": \"RGBA\", \"link\": [0, \"Color\"]}}},"
      "{\"type\": \"ShaderNodeOutputMaterial\","
      " \"inputs\": {\"Surface\": {\"link\": [1, \"BSDF\"]}}}]}]}";
  check(kiln_scene_set_material(scene, 1, material));
  material->graph =
      "{\"version\": 1, \"trees\": [{\"output\": 1, \"nodes\": ["
      "{\"type\": \"ShaderNodeBackground\", \"inputs\": {"
      " \"Color\": {\"type\": \"RGBA\", \"value\": [0.1, 0.2, 0.4, 1]},"
      " \"Strength\": {\"type\": \"VALUE\", \"value\": 1}}},"
      "{\"type\": \"ShaderNodeOutputWorld\","
      " \"inputs\": {\"Surface\": {\"link\": [0, \"Background\"]}}}]}]}";
  check(kiln_scene_set_material(scene, 2, material));
}

/* Two painted squares, of which the small one casts a shadow on the other. */
static void add_squares(kiln_scene* scene) {
  FRESH(kiln_attribute, uv);
  uv->role = KILN_ROLE_DEFAULT_UV;
  uv->domain = KILN_DOMAIN_CORNER;
  uv->components = 2;
  uv->value_count = 8;
  uv->values = (float[]){0, 0, 1, 0, 1, 1, 0, 1};
  FRESH(kiln_mesh, mesh);
  mesh->vertex_count = mesh->corner_count = 4;
  mesh->positions = (float[]){-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
  mesh->corner_vertices = (uint32_t[]){0, 1, 2, 3};
  mesh->triangle_count = 2;
  mesh->triangle_corners = (uint32_t[]){0, 1, 2, 0, 2, 3};
  mesh->attribute_count = 1;
  mesh->attributes = (const kiln_attribute*[]){uv};
  check(kiln_scene_set_mesh(scene, 1, mesh));
  FRESH(kiln_object, object);
  object->mesh = 1;
  object->material_count = 1;
  object->materials = (kiln_id[]){1};
  object->instance_count = 2;
  object->transforms =
      (float[]){3, 0, 0, 0, 0, 3, 0, 0, 0, 0, 3, -8, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 1, -6};
  check(kiln_scene_set_object(scene, 1, object));
}

static void add_surroundings(kiln_scene* scene) {
  FRESH(kiln_light, sun);
  sun->type = KILN_LIGHT_SUN;
  sun->strength[0] = sun->strength[1] = sun->strength[2] = 3;
  check(kiln_scene_set_light(scene, 1, sun));
  FRESH(kiln_object, object);
  object->light = 1;
  object->instance_count = 1;
  object->transforms = (float[]){0.8f, 0, 0.6f, 0, 0, 1, 0, 0, -0.6f, 0, 0.8f, 0};
  check(kiln_scene_set_object(scene, 2, object));
  FRESH(kiln_world, world);
  world->material = 2;
  check(kiln_scene_set_world(scene, world));
  FRESH(kiln_camera, camera);
  camera->left = camera->bottom = -0.5f;
  camera->right = camera->top = 0.5f;
  check(kiln_scene_set_camera(scene, camera));
  FRESH(kiln_settings, settings);
  settings->width = settings->height = 16;
  settings->samples = 1024;
  check(kiln_scene_set_settings(scene, settings));
}

int main(int count, char** arguments) {
  kiln_scene* scene = NULL;
  check(kiln_scene_create(&scene));
  add_materials(scene);
  add_squares(scene);
  add_surroundings(scene);
  if (count > 1) check(kiln_scene_save(scene, arguments[1]));
  FRESH(kiln_session_options, options);
  options->isolated = 1;
  kiln_session* session = NULL;
  check(kiln_session_create(options, &session));
  FRESH(kiln_render_options, render);
  render->on_tile = on_tile;
  render->user = stdout;
  check(kiln_session_render(session, scene, render));
  kiln_session_destroy(session);
  kiln_scene_destroy(scene);
  return 0;
}
