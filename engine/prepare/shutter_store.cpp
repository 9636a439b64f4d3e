#include "engine/prepare/shutter_store.h"

#include "engine/geometry/poses.h"
#include "engine/prepare/view_settings.h"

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

void ShutterStore::look_back(const scene::Scene& scene, const RenderOptions& options,
                             kernel::SceneView& view) {
  kernel::Shutter& shutter = view.shutter;
  const scene::Settings& settings = scene.settings;
  if (options.interactive) {
    const kernel::Camera last =
        kernel_camera(last_camera_.value_or(scene.camera), settings, std::max(options.divider, 1U));
    shutter.earlier = {last.to_camera, last.corner, last.pixel_size, 1};
  } else {
    shutter.earlier = {shutter.to_camera_at_start, view.camera.corner * shutter.zoom.x,
                       view.camera.pixel_size * shutter.zoom.x,
                       settings.motion_blur ? kernel::safe_divide(2, settings.shutter_frames) : 1};
  }
  last_camera_ = scene.camera;
}

void ShutterStore::update(const scene::Scene& scene, const RenderOptions& options, bool timed_rays,
                          kernel::SceneView& view) {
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
  look_back(scene, options, view);
  if (!timed_rays) return;
  shutter.times = times_.upload(shutter_times(camera.shutter_curve.span()));
  shutter.poses = poses_.upload(poses);
  shutter.pose_count = poses.size();
}

}  // namespace kiln
