#pragma once

// Small scenes, and a fixture that renders them on each device.

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <vector>

#include "engine/session/session.h"

namespace kiln {

// A graph of these nodes, as JSON objects with commas, whose last one's `output` is the surface.
std::string graph_of(const std::vector<std::string>& nodes, const std::string& output = "BSDF");
// A node whose inputs are given as JSON members.
std::string node(const std::string& type, const std::string& inputs = "",
                 const std::string& properties = "");
std::string value(const std::string& socket, float number);
std::string link(const std::string& socket, int from, const std::string& output);
std::string diffuse(float albedo);
std::string emission(float strength);

scene::Mesh quad();  // From -1 to 1 in x and y, facing +z.
scene::Mesh ball();  // Of radius 1, with smooth normals.
scene::Matrix at(float x, float y, float z, float scale = 1);

// An orthographic camera at z = 10 looks down at a square 2 wide.
class TestScene : public scene::Scene {
 public:
  TestScene();

  scene::Id add_material(const std::string& graph);
  scene::Id add(scene::Mesh mesh, const std::string& graph,
                std::vector<scene::Matrix> transforms = {scene::kIdentity});
  scene::Id add(const scene::Light& light, const scene::Matrix& transform);
  void set_world(float radiance) { world.material = add_material(emission(radiance)); }

  template <typename Item, typename Edit>
  static void edit(scene::Items<Item>& items, scene::Id id, const Edit& change) {
    Item item = *items.at(id);
    change(item);
    items[id] = std::make_shared<const Item>(std::move(item));
  }

 private:
  scene::Id next_id_ = 1;
};

// A bit of everything: instances, glass, a cut-out, lamps, a mesh light and a varying world.
TestScene busy_scene();

struct Picture : RenderListener {
  uint32_t width = 0;
  std::vector<float> pixels;  // RGBA, of the whole frame.
  std::vector<std::string> warnings;

  void on_tile(const Tile& tile) override;
  void on_warning(const std::string& message) override { warnings.push_back(message); }
  double mean(size_t channel = 0) const;
  float at(uint32_t x, uint32_t y, size_t channel = 0) const {
    return pixels[(size_t{y} * width + x) * 4 + channel];
  }
};

Picture render(Session& session, const scene::Scene& scene, const RenderOptions& options = {});

// Equal but for the order in which sums were rounded.
testing::AssertionResult same_picture(const Picture& a, const Picture& b);

// Empty when the device can be used.
std::string why_not(const std::string& device);

class OnDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;
  Picture render(const scene::Scene& scene, const RenderOptions& options = {}) {
    return kiln::render(*session, scene, options);
  }

  std::unique_ptr<Session> session;
};

#define KILN_ON_EACH_DEVICE(Suite)                                  \
  using Suite = OnDevice;                                           \
  INSTANTIATE_TEST_SUITE_P(, Suite, testing::Values("cpu", "cuda"), \
                           [](const auto& info) { return info.param; })

}  // namespace kiln
