#pragma once

// A small host of the C interface.

#include <gmock/gmock.h>
#include <kiln/kiln.h>

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace host {

template <typename C>
C fresh(void (&init)(C*, size_t)) {
  C result;
  init(&result, sizeof result);
  return result;
}

void ok(kiln_status status);  // Throws the message, which fails the test.

MATCHER_P2(FailsWith, status, words, "") {
  *result_listener << "with the message \"" << kiln_last_error() << "\"";
  return arg == static_cast<kiln_status>(status) &&
         std::string(kiln_last_error()).find(words) != std::string::npos;
}

using Rgba = std::array<float, 4>;
constexpr uint32_t kEndless = 1U << 24;  // Samples.
constexpr kiln_id kPanel = 1;            // The id of its mesh, material and object.

// Glows with image 1.
constexpr const char* kImageGraph = R"({"version": 1, "trees": [{"output": 2, "nodes": [
  {"type": "ShaderNodeTexImage", "properties": {"image": 1}},
  {"type": "ShaderNodeEmission", "inputs": {
    "Strength": {"type": "VALUE", "value": 1}, "Color": {"type": "RGBA", "link": [0, "Color"]}}},
  {"type": "ShaderNodeOutputMaterial", "inputs": {"Surface": {"link": [1, "Emission"]}}}]}]})";

// 64 by 32 pixels. A glowing red panel fills the left half, and the rest is black.
class Scene {
 public:
  Scene();
  kiln_scene* get() const { return scene_.get(); }

  void set_glow(float red, float green, float blue);
  void set_graph(const std::string& graph);
  void set_panel_mesh(float right_edge);  // Large enough to go through shared memory.
  void move_panel(float x);
  void change_settings(const std::function<void(kiln_settings&)>& change);
  void set_samples(uint32_t samples);

 private:
  std::unique_ptr<kiln_scene, decltype(&kiln_scene_destroy)> scene_{nullptr, kiln_scene_destroy};
};

struct Frame {
  kiln_status status = KILN_OK;
  std::string error;
  uint32_t width = 0;
  std::vector<Rgba> pixels;  // From finished tiles.
  size_t finished_pixels = 0;
  std::vector<std::string> warnings;

  Rgba left() const { return pixels.at(16 * width + 16); }
  Rgba right() const { return pixels.at(16 * width + 48); }
};

MATCHER_P3(IsColor, red, green, blue, "") {
  const auto near = [](float value, double wanted) { return std::abs(value - wanted) < 1e-4; };
  return near(arg[0], red) && near(arg[1], green) && near(arg[2], blue);
}

kiln_session_options session_options(bool isolated);

class Session {
 public:
  explicit Session(const kiln_session_options& options);
  kiln_session* get() const { return session_.get(); }

  // `while_sampling` runs once, in the first progress callback after a sample is done.
  Frame render(const kiln_scene* scene, std::function<void()> while_sampling = nullptr,
               kiln_render_options options = fresh(kiln_render_options_init)) const;

 private:
  std::unique_ptr<kiln_session, decltype(&kiln_session_destroy)> session_{nullptr,
                                                                          kiln_session_destroy};
};

// Its parameter is whether the session is isolated.
using BothWays = testing::TestWithParam<bool>;
inline std::string way_name(const testing::TestParamInfo<bool>& info) {
  return info.param ? "Isolated" : "InProcess";
}

}  // namespace host
