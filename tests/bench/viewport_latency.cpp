// Times an isolated viewport through the C interface, from an edit to the first picture of it:
//   viewport_latency SCENE.kiln [EDITS]

#include <kiln/kiln.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <nlohmann/json.hpp>
#include <thread>

#include "engine/base/stopwatch.h"
#include "engine/scene/limits.h"
#include "engine/scene/scene_file.h"

namespace {

using Seconds = std::chrono::duration<double>;
using kiln::Stopwatch;
using kiln::scene::Scene;

// Each call makes another small change.
using Edit = std::function<void(kiln_scene*, float step)>;

void ok(kiln_status status) {
  if (status != KILN_OK) throw std::runtime_error(kiln_last_error());
}

template <typename C>
C fresh(void (&init)(C*, size_t)) {
  C result;
  init(&result, sizeof result);
  return result;
}

void move_camera(kiln_scene* scene, float step) {
  auto camera = fresh(kiln_camera_init);
  ok(kiln_scene_get_camera(scene, &camera));
  camera.to_world[3] += step;
  ok(kiln_scene_set_camera(scene, &camera));
}

const auto& object_with_most_triangles(const Scene& file) {
  const auto triangles = [&](const auto& entry) {
    const auto& object = *entry.second;
    return object.mesh == 0 || object.transforms.empty()
               ? 0
               : file.meshes.at(object.mesh)->triangle_corners.size();
  };
  const auto largest = std::ranges::max_element(file.objects, {}, triangles);
  if (largest == file.objects.end() || triangles(*largest) == 0)
    throw std::runtime_error("The scene has no mesh to move");
  return *largest;
}

Edit object_move(const Scene& file) {
  const auto& largest = object_with_most_triangles(file);
  const kiln::scene::Object& item = *largest.second;
  return [id = largest.first, &item,
          transforms = std::vector(item.transforms.begin(), item.transforms.end())](
             kiln_scene* scene, float step) mutable {
    transforms[0][3] += step;
    auto object = fresh(kiln_object_init);
    object.name = item.name.c_str();
    object.mesh = item.mesh;
    object.material_count = item.materials.size();
    object.materials = item.materials.data();
    object.instance_count = transforms.size();
    object.transforms = transforms[0].data();
    object.random_ids = item.random_ids.data();
    object.visibility = item.visibility;
    ok(kiln_scene_set_object(scene, id, &object));
  };
}

Edit mesh_deformation(const Scene& file) {
  const kiln::scene::Id id = object_with_most_triangles(file).second->mesh;
  const kiln::scene::Mesh& item = *file.meshes.at(id);
  std::printf("The mesh to deform has %zu triangles\n", item.triangle_corners.size());
  return [id, &item, positions = std::vector(item.positions.begin(), item.positions.end())](
             kiln_scene* scene, float step) mutable {
    for (kiln::scene::Vec3& position : positions) position[0] += step * position[1];
    auto mesh = fresh(kiln_mesh_init);
    mesh.vertex_count = positions.size();
    mesh.positions = positions[0].data();
    mesh.corner_count = item.corner_vertices.size();
    mesh.corner_vertices = item.corner_vertices.data();
    mesh.triangle_count = item.triangle_corners.size();
    mesh.triangle_corners = item.triangle_corners[0].data();
    mesh.normal_domain = uint32_t(item.normal_domain);
    if (!item.normals.empty()) mesh.normals = item.normals[0].data();
    ok(kiln_scene_set_mesh(scene, id, &mesh));
  };
}

// The red of the first unlinked colour on a BSDF.
Edit material_change(const Scene& file) {
  for (const auto& [id, item] : file.materials) {
    nlohmann::json graph = nlohmann::json::parse(item->graph);
    const nlohmann::json& nodes = graph["trees"][0]["nodes"];
    for (size_t index = 0; index < nodes.size(); ++index) {
      if (!nodes[index].value("type", "").starts_with("ShaderNodeBsdf")) continue;
      for (const std::string input : {"Base Color", "Color"}) {
        const nlohmann::json::json_pointer socket("/trees/0/nodes/" + std::to_string(index) +
                                                  "/inputs/" + input);
        if (!graph.contains(socket / "value") || graph.contains(socket / "link")) continue;
        return [id = id, name = item->name, graph, red = socket / "value" / 0](kiln_scene* scene,
                                                                               float step) mutable {
          graph[red] = 0.5f + step;
          const std::string text = graph.dump();
          auto material = fresh(kiln_material_init);
          material.name = name.c_str();
          material.graph = text.c_str();
          ok(kiln_scene_set_material(scene, id, &material));
        };
      }
    }
  }
  throw std::runtime_error("No material has a BSDF with a plain colour to change");
}

class Bench {
 public:
  explicit Bench(const char* path) {
    ok(kiln_scene_load(path, &scene_));
    auto settings = fresh(kiln_settings_init);
    ok(kiln_scene_get_settings(scene_, &settings));
    settings.samples = kiln::scene::kMaxSamples;
    settings.time_limit = 0;
    ok(kiln_scene_set_settings(scene_, &settings));

    const Stopwatch stopwatch;
    auto options = fresh(kiln_session_options_init);
    options.isolated = 1;
    ok(kiln_viewport_create(&options, &viewport_));
    const char* device = restart().device->name;
    std::printf("%s at %ux%u on %s\nFirst picture, with start-up: %.0f ms\n", path, settings.width,
                settings.height, device, stopwatch.seconds() * 1000);
  }
  ~Bench() {
    kiln_viewport_destroy(viewport_);
    kiln_scene_destroy(scene_);
  }

  // In a drag, edits come 60 times a second; otherwise each interrupts the full resolution.
  void time_edit(const char* name, const Edit& edit, int count, bool dragging) {
    constexpr int kWarmUp = 5;
    std::vector<double> times;
    uint32_t divider = 0;
    for (int index = 0; index < kWarmUp + count; ++index) {
      const Stopwatch stopwatch;
      edit(scene_, index % 2 == 0 ? 0.01f : -0.01f);
      divider = restart().picture_divider;
      if (index >= kWarmUp) times.push_back(stopwatch.seconds() * 1000);
      if (!dragging) await_samples(2);
      // The varying wait keeps edits from always meeting the renderer at the same point.
      std::this_thread::sleep_for(
          Seconds(dragging ? 1 / 60.0 - stopwatch.seconds() : index % 20 * 0.001));
    }
    std::ranges::sort(times);
    std::printf("%-16s%-16s median %6.1f ms, 90%% %6.1f ms, divider %u\n", name,
                dragging ? "in a drag" : "while refining", times[times.size() / 2],
                times[times.size() * 9 / 10], divider);
  }

  void time_samples() {
    restart();
    const uint32_t first = await_samples(2).picture->samples;
    const Stopwatch stopwatch;
    uint32_t last = first;
    while (stopwatch.seconds() < 2) last = await_samples(last + 1).picture->samples;
    std::printf("Full-resolution sample: %.2f ms\n", stopwatch.seconds() * 1000 / (last - first));
  }

 private:
  const kiln_viewport_state& restart() {
    const auto options = fresh(kiln_viewport_options_init);
    ok(kiln_viewport_restart(viewport_, scene_, &options));
    ++restarts_;
    return await_samples(1);
  }

  const kiln_viewport_state& await_samples(uint32_t samples) {
    for (double wait = 0;; wait = 1) {
      const kiln_viewport_state* state = nullptr;
      ok(kiln_viewport_poll(viewport_, wait, &state));
      if (state->status != KILN_OK) throw std::runtime_error(state->error);
      if (state->picture_restart == restarts_ && state->picture->samples >= samples) return *state;
    }
  }

  kiln_scene* scene_ = nullptr;
  kiln_viewport* viewport_ = nullptr;
  uint64_t restarts_ = 0;
};

}  // namespace

int main(int count, char** arguments) try {
  const int edits = count > 2 ? std::atoi(arguments[2]) : 40;
  if (count < 2 || edits < 1)
    throw std::runtime_error("Usage: viewport_latency SCENE.kiln [EDITS]");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  const Scene file = kiln::scene::load_scene(arguments[1]);
  Bench bench(arguments[1]);
  for (const bool dragging : {true, false}) {
    bench.time_edit("Camera move", move_camera, edits, dragging);
    bench.time_edit("Material value", material_change(file), edits, dragging);
    bench.time_edit("Object move", object_move(file), edits, dragging);
  }
  bench.time_samples();
  // Last, as it leaves the mesh without its attributes.
  bench.time_edit("Deformation", mesh_deformation(file), edits, true);
} catch (const std::exception& error) {
  std::fprintf(stderr, "Error: %s\n", error.what());
  return 1;
}
