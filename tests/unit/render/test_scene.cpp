#include "tests/unit/render/test_scene.h"

#include <cmath>
#include <numeric>

#include "engine/base/error.h"
#include "engine/scene/matrix.h"

namespace kiln {

std::string graph_of(const std::vector<std::string>& nodes, const std::string& output) {
  std::string text =
      R"({"version": 1, "trees": [{"output": )" + std::to_string(nodes.size()) + R"(, "nodes": [)";
  for (const std::string& each : nodes) text += each + ",";
  return text + node("OutputMaterial", link("Surface", int(nodes.size()) - 1, output)) + "]}]}";
}

std::string node(const std::string& type, const std::string& inputs,
                 const std::string& properties) {
  const std::string members = inputs.substr(0, inputs.find_last_not_of(',') + 1);
  return R"({"type": "ShaderNode)" + type + R"(", "name": ")" + type + R"(", "inputs": {)" +
         members + R"(}, "properties": {)" + properties + "}}";
}

std::string value(const std::string& socket, float number) {
  return '"' + socket + R"(": {"value": )" + std::to_string(number) + "},";
}

std::string link(const std::string& socket, int from, const std::string& output) {
  return '"' + socket + R"(": {"link": [)" + std::to_string(from) + R"(, ")" + output + R"("]},)";
}

std::string diffuse(float albedo) {
  return graph_of({node("BsdfDiffuse", value("Color", albedo))});
}

std::string emission(float strength) {
  return graph_of({node("Emission", value("Color", 1) + value("Strength", strength))}, "Emission");
}

scene::Mesh quad() {
  scene::Mesh mesh;
  mesh.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}};
  mesh.corner_vertices = {0, 1, 2, 3};
  mesh.triangle_corners = {{0, 1, 2}, {0, 2, 3}};
  mesh.face_count = 2;
  return mesh;
}

scene::Mesh ball() {
  constexpr uint32_t kSteps = 48;
  std::vector<scene::Vec3> positions;
  std::vector<scene::Index3> triangles;
  for (uint32_t ring = 0; ring <= kSteps; ++ring) {
    const float polar = std::numbers::pi_v<float> * float(ring) / kSteps;
    const float radius = ring == kSteps ? 0 : std::sin(polar);
    for (uint32_t sector = 0; sector < kSteps; ++sector) {
      const float angle = 2 * std::numbers::pi_v<float> * float(sector) / kSteps;
      positions.push_back({radius * std::cos(angle), radius * std::sin(angle), -std::cos(polar)});
      const uint32_t here = ring * kSteps + sector;
      const uint32_t next = ring * kSteps + (sector + 1) % kSteps;
      if (ring < kSteps)
        triangles.insert(triangles.end(),
                         {{here, next, next + kSteps}, {here, next + kSteps, here + kSteps}});
    }
  }
  std::vector<uint32_t> corners(positions.size());
  std::iota(corners.begin(), corners.end(), 0);
  scene::Mesh mesh;
  mesh.face_count = triangles.size();
  mesh.normal_domain = scene::Domain::Point;
  mesh.normals = mesh.positions = std::move(positions);
  mesh.corner_vertices = std::move(corners);
  mesh.triangle_corners = std::move(triangles);
  return mesh;
}

scene::Matrix at(float x, float y, float z, float scale) {
  return scene::compose({x, y, z}, {}, {scale, scale, scale});
}

TestScene::TestScene() {
  camera.projection = scene::Projection::Orthographic;
  camera.to_world = at(0, 0, 10);
  camera.left = camera.bottom = -1;
  camera.right = camera.top = 1;
  settings.width = settings.height = 24;
  settings.samples = 64;
  settings.filter = scene::PixelFilter::Box;
  settings.filter_width = 1;
  settings.clamp_indirect = settings.filter_glossy = 0;
}

scene::Id TestScene::add_material(const std::string& graph) {
  scene::Material material;
  material.name = "Material " + std::to_string(next_id_);
  material.graph = graph;
  materials[next_id_] = std::make_shared<const scene::Material>(material);
  return next_id_++;
}

// A mesh, its material and its object share one id, as do a light and its object.
scene::Id TestScene::add(scene::Mesh mesh, const std::string& graph,
                         std::vector<scene::Matrix> transforms) {
  scene::Object object;
  const scene::Id id = object.mesh = add_material(graph);
  object.materials = {id};
  object.transforms = std::move(transforms);
  meshes[id] = std::make_shared<const scene::Mesh>(std::move(mesh));
  objects[id] = std::make_shared<const scene::Object>(object);
  return id;
}

scene::Id TestScene::add(const scene::Light& light, const scene::Matrix& transform) {
  scene::Object object;
  object.light = next_id_;
  object.transforms = {transform};
  object.visibility = scene::kAllRays & ~scene::kCamera;
  lights[next_id_] = std::make_shared<const scene::Light>(light);
  objects[next_id_] = std::make_shared<const scene::Object>(object);
  return next_id_++;
}

TestScene busy_scene() {
  TestScene scene;
  scene.settings.width = 45;
  scene.settings.height = 31;
  scene.settings.samples = 16;
  scene.settings.filter = scene::PixelFilter::BlackmanHarris;
  scene.add(quad(), diffuse(0.6f), {at(0, 0, 0, 3)});
  scene.add(ball(),
            graph_of({node("BsdfPrincipled", value("Base Color", 0.7f) + value("Roughness", 0.3f) +
                                                 value("Coat Weight", 0.5f))}),
            {at(-0.5f, -0.5f, 0.3f, 0.3f), at(0.5f, -0.5f, 0.3f, -0.3f)});
  scene.add(ball(), graph_of({node("BsdfGlass", value("Color", 1) + value("Roughness", 0.2f))}),
            {at(-0.5f, 0.5f, 0.4f, 0.3f)});
  scene.add(quad(),
            graph_of({node("TexChecker", value("Scale", 3.1f)),
                      node("BsdfPrincipled", link("Alpha", 0, "Fac"))}),
            {at(0.5f, 0.5f, 0.6f, 0.4f)});
  scene.add(quad(), emission(4), {at(1.6f, 0, 1, 0.4f)});
  scene::Light lamp;
  lamp.radius = 0.2f;
  lamp.strength = {40, 30, 20};
  scene.add(lamp, at(0, 0.3f, 2));
  scene.world.material = scene.add_material(
      graph_of({node("TexGradient"), node("Background", link("Color", 0, "Color"))}, "Background"));
  scene.world.map_resolution = 64;
  return scene;
}

void Picture::on_tile(const Tile& tile) {
  for (uint32_t y = 0; y < tile.rect.height; ++y) {
    std::copy_n(&tile.passes[0].values[size_t{y} * tile.rect.width * 4], tile.rect.width * 4,
                &pixels[(size_t{tile.rect.y + y} * width + tile.rect.x) * 4]);
  }
}

double Picture::mean(size_t channel) const {
  double total = 0;
  for (size_t i = channel; i < pixels.size(); i += 4) total += pixels[i];
  return total * 4 / double(pixels.size());
}

Picture render(Session& session, const scene::Scene& scene, const RenderOptions& options) {
  Picture picture;
  picture.width = scene.settings.width;
  picture.pixels.resize(size_t{scene.settings.width} * scene.settings.height * 4);
  session.render(scene, options, picture, {});
  return picture;
}

testing::AssertionResult same_picture(const Picture& a, const Picture& b) {
  for (size_t i = 0; i < a.pixels.size(); ++i) {
    if (std::abs(a.pixels[i] - b.pixels.at(i)) <= 1e-4f * std::abs(a.pixels[i]) + 1e-6f) continue;
    return testing::AssertionFailure() << "pixel " << i / 4 % a.width << ", " << i / 4 / a.width
                                       << " is " << a.pixels[i] << " and " << b.pixels[i];
  }
  return testing::AssertionSuccess();
}

std::string why_not(const std::string& device) {
  try {
    choose_device(device);
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

void OnDevice::SetUp() {
  if (const std::string reason = why_not(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
  // Outlives the tests, so that the GPU's context is made once.
  static const Session kKeepsContext(why_not("cuda").empty() ? "cuda" : "cpu");
  session = std::make_unique<Session>(GetParam());
}

}  // namespace kiln
