// The coarse hash of a scene that the parts of one frame share.

#include <cmath>

#include "engine/base/checksum.h"
#include "engine/checkpoint/fingerprint.h"

namespace kiln::checkpoint {
namespace {

// To about four digits.
float rounded(double value) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return float(std::ldexp(std::round(fraction * 4096) / 4096, exponent));
}

scene::Mesh summary_of(const scene::Mesh& mesh) {
  double reach = 0;
  for (const auto& [x, y, z] : mesh.positions)
    reach += std::abs(x) + 2 * std::abs(y) + 3 * std::abs(z);
  scene::Mesh summary;
  summary.shape = mesh.shape;
  summary.face_count = mesh.face_count;
  summary.positions = std::vector<scene::Vec3>{{rounded(reach), float(mesh.positions.size()), 0}};
  return summary;
}

}  // namespace

uint64_t digest_of(const scene::Scene& given) {
  scene::Scene scene = given;
  for (auto& [id, mesh] : scene.meshes) mesh = std::make_shared<scene::Mesh>(summary_of(*mesh));
  for (auto& [id, image] : scene.images) {
    scene::Image named;
    named.name = image->name;
    image = std::make_shared<scene::Image>(std::move(named));
  }
  scene::Settings& settings = scene.settings;
  settings.sample_offset = settings.seed = settings.adaptive_min_samples = 0;
  settings.adaptive_threshold = 0;
  settings.color_config.clear();
  Checksum sum;
  for (const Part& part : fingerprint_of(scene, {})) {
    if (part.name != kLaterFields) sum.add(std::as_bytes(std::span(part.name))).add(part.hash);
  }
  return sum.value();
}

}  // namespace kiln::checkpoint
