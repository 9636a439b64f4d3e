#include "engine/prepare/volume_probe.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"

namespace kiln {
namespace {

using kernel::float3;

constexpr size_t kProbes = 2048;
constexpr float kFinestShare = 1.0f / 32;

// Roberts' sequence, which fills the unit cube evenly and lines up with no texture.
float3 nth_place(size_t index) {
  constexpr double kRatio = 1.2207440846057596;
  const auto along = [&](int axis) {
    return float(std::fmod(0.5 + double(index) / std::pow(kRatio, axis), 1));
  };
  return {along(1), along(2), along(3)};
}

Bounds bounds_of(const geometry::Geometry& geometry) {
  Bounds bounds;
  for (const scene::Vec3& position : common_of(geometry).positions) bounds.add(to_kernel(position));
  return bounds;
}

void add_instances(const scene::Object& object, const geometry::Common& mesh, const Bounds& own,
                   Bounds& all) {
  if (object.motion_steps > 0 || mesh.motion_steps > 0)
    all = {kernel::splat(-1e30f), kernel::splat(1e30f)};
  for (const scene::Matrix& to_world : object.transforms) {
    for (int i = 0; i < 8; ++i) {
      const float3 side = {float(i & 1), float(i >> 1 & 1), float(i >> 2)};
      all.add(transform_point(to_kernel(to_world), own.low + (own.high - own.low) * side));
    }
  }
}

// The first slot of each of the object's materials that has one of the flags.
std::vector<uint32_t> slots_with(const scene::Object& object, const Materials& materials,
                                 uint32_t flags) {
  std::vector<uint32_t> slots;
  std::set<scene::Id> seen;
  for (uint32_t slot = 0; slot < object.materials.size(); ++slot) {
    if (materials.has(object.materials[slot], flags) && seen.insert(object.materials[slot]).second)
      slots.push_back(slot);
  }
  return slots;
}

float contrast_in(const kernel::SceneView& view, uint32_t slot, uint32_t program,
                  const Bounds& box) {
  std::vector<float> extinctions(kProbes);
  parallel_for_each(kProbes, 128, [&](size_t i) {
    const float3 position =
        transform_point(view.instances[0].to_world, box.low + (box.high - box.low) * nth_place(i));
    const float3 up = {0, 0, 1};
    const kernel::ShadingPoint point = {.scene = view,
                                        .position = position,
                                        .normal = up,
                                        .true_normal = up,
                                        .incoming = up,
                                        .instance = 0,
                                        .material = slot,
                                        .path_flags = kernel::kCameraRay,
                                        .in_volume = true};
    kernel::Medium medium;
    HostShading::run(program, point, &medium);
    extinctions[i] = is_finite(medium.extinction) ? largest(non_negative(medium.extinction)) : 0;
  });
  double sum = 0, squares = 0;
  for (const double extinction : extinctions) {
    sum += extinction;
    squares += extinction * extinction;
  }
  return sum > 0 ? float(std::max(squares / sum - sum / kProbes, 0.0)) : 0;
}

}  // namespace

float VolumeProbe::WispContrast::make(const Inputs& in, const std::stop_token& stop) const {
  const Bounds box = bounds_of(*in.geometry);
  float contrast = 0;
  shading.with_view(in.object, {in.geometry, share(geometry::Primitives{})}, stop,
                    [&](const kernel::SceneView& view) {
                      for (const uint32_t slot : in.slots) {
                        throw_if_stopped(stop);
                        contrast = std::max(
                            contrast,
                            contrast_in(view, slot, in.object.slots[slot].volume_program, box));
                      }
                    });
  return contrast;
}

// The share of its step in which a wisp is no more than faint.
float VolumeProbe::share_of_step(const Inputs& in, const geometry::PlacedObject& placed,
                                 const Volumes::Marching& marching, const std::stop_token& stop) {
  constexpr float kDeepestStep = 0.35f;
  const scene::Object& object = *placed.object;
  const bool has_grids = (marching.option_flags & kernel::kVoxels) != 0;
  const std::vector<uint32_t> slots =
      slots_with(object, *in.materials, has_grids ? kernel::kHasVolume : kernel::kVolumeVaries);
  if (slots.empty()) return 1;
  std::vector<Shared<shader::CompiledMaterial>> programs(object.materials.size());
  for (const uint32_t slot : slots) programs[slot] = in.materials->of(object.materials[slot]);
  // Grids are too large to look at after each move.
  const float contrast =
      *contrasts_.try_emplace(placed.id, shading_)
           .first->second.update(
               {HostObject::of(object, !has_grids, std::move(programs), in.context), slots,
                in.instances->meshes[placed.mesh].geometry},
               stop);
  const bool scales = (marching.option_flags & kernel::kDensityInObject) == 0;
  const kernel::Transform to_world = to_kernel(scales ? object.transforms[0] : scene::kIdentity);
  const float3 scale = abs(to_world.x.axis) + abs(to_world.y.axis) + abs(to_world.z.axis);
  const float depth = contrast * dot(scale, marching.step) / 3;
  return depth > kDeepestStep ? kDeepestStep / depth : 1;
}

Volumes VolumeProbe::make(const Inputs& in, const std::stop_token& stop) {
  const geometry::InstanceTable& table = *in.instances;
  keep_only(mesh_bounds_,
            table.meshes | std::views::transform(&geometry::StoredGeometry::geometry));
  keep_only(contrasts_, table.placed | std::views::transform(&geometry::PlacedObject::id));
  const bool has_steps = in.context.version.has(Behaviour::VolumeSteps);
  Volumes made;
  uint64_t count = 0;
  for (uint32_t index = 0; index < table.placed.size(); ++index) {
    const geometry::PlacedObject& placed = table.placed[index];
    const scene::Object& object = *placed.object;
    const std::vector<uint32_t> slots = slots_with(object, *in.materials, kernel::kHasVolume);
    if (placed.mesh == kernel::kNone || slots.empty()) continue;
    const auto warn = [&](const std::string& text) {
      made.warnings.push_back("Object \"" + object.name + "\": " + text);
    };
    if (slots.back() > kernel::kLastVolumeSlot)
      warn("only its first 31 material slots can hold a volume");
    count += slots.size() * object.transforms.size();
    const Shared<geometry::Geometry>& geometry = table.meshes[placed.mesh].geometry;
    if (object.transforms.empty() || common_of(*geometry).positions.empty()) continue;

    const auto [known, is_new] = mesh_bounds_.try_emplace(geometry);
    const Bounds& own = is_new ? known->second = bounds_of(*geometry) : known->second;
    add_instances(object, common_of(*geometry), own, made.bounds);
    Volumes::Marching& marching = made.by_object[index];
    if (const auto* volume = std::get_if<geometry::Volume>(geometry.get())) {
      marching.option_flags =
          kernel::kVoxels | (volume->density_in_object ? kernel::kDensityInObject : 0U);
      marching.step = kernel::splat(volume->step * (has_steps ? in.step_rate : 1));
    } else {
      marching.step = non_negative(own.high - own.low) * (in.step_rate / 10);
    }
    if (has_steps) continue;
    const float share = share_of_step(in, placed, marching, stop);
    if (share < kFinestShare / 2)
      warn("its volume has dense detail that is finer than Kiln's steps, and too clear");
    marching.step *= std::max(share, kFinestShare);
  }
  made.most_overlapping = std::min<uint64_t>(count, kernel::VolumeStacks::kMostVolumes);
  return made;
}

}  // namespace kiln
