/* Renders a pyramid in the sun:  example > picture.ppm */
#include <kiln/kiln.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 320, HEIGHT = 180 };

static void check(kiln_status status) {
  if (status == KILN_OK) return;
  (void)fprintf(stderr, "%s\n", kiln_last_error());
  exit(1);
}

static void on_tile(void* picture, const kiln_tile* tile) {
  const float* rgba = tile->passes[0]->values;
  for (size_t y = tile->rect.y; y < tile->rect.y + tile->rect.height; ++y) {
    for (size_t x = tile->rect.x; x < tile->rect.x + tile->rect.width; ++x, rgba += 4) {
      unsigned char* rgb = (unsigned char*)picture + 3 * ((HEIGHT - 1 - y) * WIDTH + x);
      for (int c = 0; c < 3; ++c) rgb[c] = (unsigned char)(255 * sqrtf(fminf(rgba[c], 1)));
    }
  }
}

static void place(kiln_scene* scene, kiln_id id, kiln_id mesh, kiln_id light, const float* at) {
  kiln_object object;
  kiln_object_init(&object, sizeof object);
  object.mesh = mesh;
  object.light = light;
  object.instance_count = 1;
  object.transforms = at;
  check(kiln_scene_set_object(scene, id, &object));
}

int main(void) {
  kiln_session_options options;
  kiln_session_options_init(&options, sizeof options);
  options.isolated = 1;
  kiln_session* session = NULL;
  check(kiln_session_create(&options, &session)); /* The device starts while we build a scene. */
  kiln_scene* scene = NULL;
  check(kiln_scene_create(&scene));

  kiln_mesh mesh;
  kiln_mesh_init(&mesh, sizeof mesh);
  mesh.vertex_count = 7;
  mesh.positions = (float[]){-9, 0, 3, 9, 0, 3, 0, 0, -90, -1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0};
  mesh.corner_count = 7;
  mesh.corner_vertices = (uint32_t[]){0, 1, 2, 3, 4, 5, 6};
  mesh.triangle_count = 4;
  mesh.triangle_corners = (uint32_t[]){0, 1, 2, 3, 4, 6, 4, 5, 6, 5, 3, 6};
  check(kiln_scene_set_mesh(scene, 1, &mesh));
  place(scene, 1, 1, 0, (float[]){1, 0, 0, 0, 0, 1, 0, -0.8f, 0, 0, 1, -6});

  kiln_light sun;
  kiln_light_init(&sun, sizeof sun);
  sun.type = KILN_LIGHT_SUN;
  sun.strength[0] = sun.strength[1] = sun.strength[2] = 3;
  check(kiln_scene_set_light(scene, 1, &sun));
  place(scene, 2, 0, 1, (float[]){0, -0.6f, 0.8f, 0, 0, 0.8f, 0.6f, 0, -1, 0, 0, 0});

  kiln_settings settings;
  kiln_settings_init(&settings, sizeof settings);
  settings.width = WIDTH;
  settings.height = HEIGHT;
  settings.samples = 16;
  check(kiln_scene_set_settings(scene, &settings));

  static unsigned char picture[3 * WIDTH * HEIGHT];
  kiln_render_options render;
  kiln_render_options_init(&render, sizeof render);
  render.on_tile = on_tile;
  render.user = picture;
  check(kiln_session_render(session, scene, &render));
  kiln_scene_destroy(scene);
  kiln_session_destroy(session);
  return printf("P6 %d %d 255\n", WIDTH, HEIGHT) < 0 || !fwrite(picture, sizeof picture, 1, stdout);
}
