#pragma once

// Turns the surface that each pixel's first sample has noted into the way, in pixels, to where it
// showed a frame before. Under motion blur, the shutter's first half is extended to a whole frame.

#include "kernel/camera/camera.h"
#include "kernel/geometry/track.h"
#include "kernel/stages/pixel_order.h"

namespace kiln::kernel::stages {

struct find_motion {
  static KERNEL_FN uint32_t count(const Launch& launch) { return launch.batch.pixel_count; }

  static KERNEL_FN void run(const Launch& launch, uint32_t item) {
    const uint32_t pixel = nth_pixel(launch, item);
    if (pixel == kNone) return;
    const SceneView& scene = launch.scene;
    const Camera& camera = scene.camera;
    const EarlierView& earlier = scene.shutter.earlier;
    float4& noted = *sums_of(launch.film, kFirstMotion, place_in_tile(launch.film, pixel));
    const FirstHit hit = bit_cast<FirstHit>(noted);

    float3 now, before;
    if (hit.instance_and_one != 0) {
      const Track track = track_of(point_at(scene, hit));
      now = transform_point(camera.to_camera, track.now);
      before = transform_point(earlier.to_camera, track.before);
    } else {
      now = direction_of(camera, pixel);
      before =
          camera.orthographic != 0
              ? now
              : transform_direction(earlier.to_camera, transform_direction(camera.to_world, now));
    }
    const float2 way =
        (pixel_of(frame_position(camera, before), earlier.corner, earlier.pixel_size) -
         pixel_of(frame_position(camera, now), camera.corner, camera.pixel_size)) *
        earlier.times_to_a_frame;
    noted = is_finite(way.x + way.y) ? float4{way.x, way.y, 0, 0} : float4{};
  }

 private:
  static KERNEL_FN ShadingPoint point_at(const SceneView& scene, const FirstHit& hit) {
    ShadingPoint point = {scene};
    point.instance = hit.instance_and_one - 1;
    point.primitive = hit.primitive;
    point.u = hit.u;
    point.v = hit.v;
    point.kind = load(&primitive_of(scene, point.instance, hit.primitive)->corners.label).kind();
    return point;
  }

  static KERNEL_FN float3 direction_of(const Camera& camera, uint32_t pixel) {
    const float2 at = {camera.corner.x + camera.pixel_size.x * (float(pixel & 0xFFFF) + 0.5f),
                       camera.corner.y + camera.pixel_size.y * (float(pixel >> 16) + 0.5f)};
    return camera.panorama.kind == PanoramaKind::None ? float3{at.x, at.y, -1}
                                                      : panorama_direction(camera.panorama, at);
  }

  static KERNEL_FN float2 pixel_of(float2 at, float2 corner, float2 pixel_size) {
    return {(at.x - corner.x) / pixel_size.x, (at.y - corner.y) / pixel_size.y};
  }
};

}  // namespace kiln::kernel::stages
