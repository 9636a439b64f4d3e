#include "engine/prepare/shutter_store.h"

#include "engine/geometry/poses.h"

namespace kiln {

std::vector<float> shutter_times(std::span<const float> curve) {
  std::vector<double> areas = {0};
  for (const float open : curve) areas.push_back(areas.back() + open);
  if (areas.back() == 0) areas = {0, 1};
  std::vector<float> times;
  size_t span = 0;
  for (uint32_t i = 0; i <= kernel::kShutterTableSize; ++i) {
    const double target = areas.back() * (double(i) / kernel::kShutterTableSize);
    while (areas[span + 1] < target || areas[span + 1] == 0) ++span;
    const double within = (target - areas[span]) / (areas[span + 1] - areas[span]);
    times.push_back(float((double(span) + within) / double(areas.size() - 1)));
  }
  return times;
}

bool camera_blurs(const scene::Scene& scene) {
  const scene::Camera& camera = scene.camera;
  const bool zooms = camera.motion_zoom != scene::Camera().motion_zoom;
  return scene.settings.motion_blur && (zooms || !camera.motion_transforms.empty());
}

void ShutterStore::update(const scene::Scene& scene, bool timed_rays, kernel::SceneView& view) {
  const scene::Camera& camera = scene.camera;
  kernel::Shutter& shutter = view.shutter;
  shutter = {};
  shutter.gives_vectors = scene.settings.motion_blur ? 0 : 1;
  shutter.rolling = camera.rolling_shutter;
  shutter.zoom = {camera.motion_zoom[0], camera.motion_zoom[1]};
  shutter.to_camera_at_start = shutter.to_camera_at_end = view.camera.to_camera;

  std::vector<kernel::Pose> poses(camera.motion_transforms.size());
  if (!poses.empty()) {
    geometry::take_apart(camera.motion_transforms.span(), poses);
    for (kernel::Pose& pose : poses) {
      pose.scale = kernel::splat(copysignf(1, pose.scale.x));
      pose.shear = {};
    }
    shutter.to_camera_at_start = inverted(transform_at(poses.data(), poses.size(), 0));
    shutter.to_camera_at_end = inverted(transform_at(poses.data(), poses.size(), 1));
  }
  if (!timed_rays) return;
  shutter.times = times_.upload(shutter_times(camera.shutter_curve.span()));
  shutter.poses = poses_.upload(poses);
  shutter.pose_count = poses.size();
}

}  // namespace kiln
