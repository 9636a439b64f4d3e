#pragma once

// Walks a ray through the cells of a volume's grid.

#include "kernel/data/volume.h"

namespace kiln::kernel {

// What holds along a ray, from some distance until `exit`.
struct Majorant {
  float least = 0, most = 0;  // Of the extinction.
  float glow = 0;             // Samples of emission for each unit of length.
  float cells = 0;            // For each unit of length.
  float floor = 0;  // Tentative collisions where the probes found nothing: they may have missed it.
  float exit = kLargest;

  KERNEL_FN void add(const Majorant& other) {
    least += other.least;
    most += other.most;
    glow += other.glow;
    cells = max(cells, other.cells);
    floor = max(floor, other.floor);
    exit = min(exit, other.exit);
  }
};

class GridRay {
 public:
  // The ray is in the object's space.
  KERNEL_FN GridRay(const MajorantGrid& grid, const MajorantCell* cells, bool is_world,
                    float3 origin, float3 direction, float density_scale)
      : grid_(grid),
        cells_(cells + grid.first_cell),
        is_world_(is_world),
        origin_(is_world ? origin : origin * grid.scale + grid.offset),
        direction_(is_world ? direction : direction * grid.scale),
        slowness_(each(direction_, [](float x) { return 1 / max(fabsf(x), 1e-20f); })),
        density_scale_(density_scale) {}

  KERNEL_FN Majorant at(float t) const {
    const float3 position = origin_ + direction_ * t;
    const float3 ahead = each(direction_, [](float x) { return x < 0 ? 0.0f : 1.0f; });
    // A ray on a cell's face is in the cell that it enters.
    const float3 place =
        (is_world_ ? MajorantGrid::warped(position) * grid_.scale + grid_.offset : position) +
        (ahead - splat(0.5f)) * kNudge;
    const float3 size = grid_.extent();
    const bool is_inside = place.x >= 0 && place.y >= 0 && place.z >= 0 && place.x < size.x &&
                           place.y < size.y && place.z < size.z;
    if (is_world_ && !is_inside) return {};
    MajorantCell cell = grid_.outside;
    float way = kLargest;
    if (is_inside) {
      const auto x = uint32_t(place.x), y = uint32_t(place.y), z = uint32_t(place.z);
      cell.bits = load(&cells_[(z * grid_.size[1] + y) * grid_.size[0] + x].bits);
      const uint32_t level = cell.level();
      const float3 block = {float(x >> level), float(y >> level), float(z >> level)};
      const float3 faces = min((block + ahead) * float(1U << level), size);
      way = smallest(abs((is_world_ ? grid_.position_of(faces, true) : faces) - position) *
                     slowness_);
    }
    const float cells = is_world_ ? grid_.scale.x / (kLogOfTwo * (1 + largest(abs(position))))
                                  : largest(abs(direction_));
    return {.least = cell.least() * density_scale_,
            .most = cell.most() * density_scale_,
            .glow = cell.glow() * cells,
            .cells = cells,
            .floor = cells * kFloorAcross / largest(size),
            .exit = t + max(way, t * 0x1p-21f)};
  }

 private:
  static constexpr float kNudge = 0x1p-8f;
  static constexpr float kLogOfTwo = 0.693147f;
  static constexpr float kFloorAcross = 0.25f;

  MajorantGrid grid_;
  const MajorantCell* cells_;
  bool is_world_;
  float3 origin_, direction_, slowness_;
  float density_scale_;
};

}  // namespace kiln::kernel
