#include "tests/abi/host.h"

#include <cstring>
#include <stdexcept>
#include <thread>
#include <utility>

namespace host {

void ok(kiln_status status) {
  if (status != KILN_OK) throw std::runtime_error(kiln_last_error());
}

Scene::Scene() {
  kiln_scene* scene = nullptr;
  ok(kiln_scene_create(&scene));
  scene_.reset(scene);
  auto camera = fresh(kiln_camera_init);
  camera.projection = KILN_PROJECTION_ORTHOGRAPHIC;
  camera.left = camera.bottom = -1;
  camera.right = camera.top = 1;
  ok(kiln_scene_set_camera(scene, &camera));
  change_settings([](kiln_settings& settings) {
    settings.width = 64;
    settings.height = 32;
    settings.samples = 4;
  });
  set_glow(1, 0, 0);
  set_panel_mesh(0);
  move_panel(0);
}

void Scene::set_glow(float red, float green, float blue) {
  set_graph(R"({"version": 1, "trees": [{"output": 1, "nodes": [
    {"type": "ShaderNodeEmission", "inputs": {"Strength": {"type": "VALUE", "value": 1},
      "Color": {"type": "RGBA", "value": [)" +
            std::to_string(red) + "," + std::to_string(green) + "," + std::to_string(blue) +
            R"(, 1]}}},
    {"type": "ShaderNodeOutputMaterial", "inputs": {"Surface": {"link": [0, "Emission"]}}}]}]})");
}

void Scene::set_graph(const std::string& graph) {
  auto material = fresh(kiln_material_init);
  material.name = "Paint";
  material.graph = graph.c_str();
  ok(kiln_scene_set_material(get(), kPanel, &material));
}

void Scene::set_panel_mesh(float right_edge) {
  std::vector<float> positions = {-1, -2, 0, right_edge, -2, 0, right_edge, 2, 0, -1, 2, 0};
  positions.resize(3 * 100'000);
  const std::array<uint32_t, 4> corners = {0, 1, 2, 3};
  const std::array<uint32_t, 6> triangles = {0, 1, 2, 0, 2, 3};
  auto mesh = fresh(kiln_mesh_init);
  mesh.vertex_count = positions.size() / 3;
  mesh.positions = positions.data();
  mesh.corner_count = corners.size();
  mesh.corner_vertices = corners.data();
  mesh.triangle_count = 2;
  mesh.triangle_corners = triangles.data();
  ok(kiln_scene_set_mesh(get(), kPanel, &mesh));
}

void Scene::move_panel(float x) {
  const std::array<float, 12> transform = {1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, -1};
  auto object = fresh(kiln_object_init);
  object.name = "Panel";
  object.mesh = kPanel;
  object.material_count = 1;
  object.materials = &kPanel;
  object.instance_count = 1;
  object.transforms = transform.data();
  ok(kiln_scene_set_object(get(), kPanel, &object));
}

void Scene::change_settings(const std::function<void(kiln_settings&)>& change) {
  auto settings = fresh(kiln_settings_init);
  ok(kiln_scene_get_settings(get(), &settings));
  change(settings);
  ok(kiln_scene_set_settings(get(), &settings));
}

void Scene::set_samples(uint32_t samples) {
  change_settings([&](kiln_settings& settings) { settings.samples = samples; });
}

kiln_session_options session_options(bool isolated) {
  auto options = fresh(kiln_session_options_init);
  options.isolated = isolated ? 1 : 0;
  return options;
}

Session::Session(const kiln_session_options& options) {
  kiln_session* session = nullptr;
  ok(kiln_session_create(&options, &session));
  session_.reset(session);
}

namespace {

struct Receiver {
  Frame frame;
  std::function<void()> while_sampling;
  std::thread::id caller = std::this_thread::get_id();
};

Receiver& receiver_of(void* user) {
  Receiver& receiver = *static_cast<Receiver*>(user);
  EXPECT_EQ(std::this_thread::get_id(), receiver.caller);
  return receiver;
}

void on_tile(void* user, const kiln_tile* tile) {
  Frame& frame = receiver_of(user).frame;
  EXPECT_EQ(tile->pass_count, 1);
  EXPECT_STREQ(tile->passes[0]->name, "Combined");
  if (tile->finished == 0) return;
  const kiln_rect& rect = tile->rect;
  for (size_t row = 0; row < rect.height; ++row) {
    std::memcpy(&frame.pixels.at((rect.y + row) * frame.width + rect.x),
                tile->passes[0]->values + 4 * row * rect.width, rect.width * sizeof(Rgba));
    frame.finished_pixels += rect.width;
  }
}

void on_progress(void* user, const kiln_progress* progress) {
  Receiver& receiver = receiver_of(user);
  if (progress->sample > 0 && receiver.while_sampling)
    std::exchange(receiver.while_sampling, nullptr)();
}

}  // namespace

Frame Session::render(const kiln_scene* scene, std::function<void()> while_sampling,
                      kiln_render_options options) const {
  auto settings = fresh(kiln_settings_init);
  ok(kiln_scene_get_settings(scene, &settings));
  Receiver receiver{.frame = {}, .while_sampling = std::move(while_sampling)};
  Frame& frame = receiver.frame;
  frame.width = settings.width;
  frame.pixels.resize(size_t{settings.width} * settings.height);
  options.user = &receiver;
  options.on_tile = on_tile;
  options.on_progress = on_progress;
  options.on_warning = [](void* user, const char* text) {
    receiver_of(user).frame.warnings.emplace_back(text);
  };
  frame.status = kiln_session_render(get(), scene, &options);
  if (frame.status != KILN_OK) frame.error = kiln_last_error();
  return frame;
}

}  // namespace host
