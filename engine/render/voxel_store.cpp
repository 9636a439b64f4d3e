#include "engine/render/voxel_store.h"

#include "engine/base/error.h"
#include "engine/voxels/hull.h"
#include "engine/voxels/reader.h"
#include "kernel/data/behaviours.h"

namespace kiln {
namespace {

std::vector<voxels::Grid> grids_of(const scene::Mesh& volume, const std::set<std::string>& names,
                                   uint32_t blender_version, const std::stop_token& stop) {
  std::vector<voxels::Grid> grids = voxels::read_grids(volume, names, stop);
  if (!BlenderVersion(blender_version).has(Behaviour::VoxelsShiftedByHalf)) return grids;
  // Older Cycles has each voxel half a step further along every axis.
  for (voxels::Grid& grid : grids) {
    scene::Matrix& m = grid.to_object;
    for (size_t row = 0; row < 12; row += 4) m[row + 3] += (m[row] + m[row + 1] + m[row + 2]) / 2;
  }
  return grids;
}

}  // namespace

void VoxelStore::fill(scene::Items<scene::Mesh>& meshes, const MaterialStore& materials,
                      uint32_t blender_version, const std::stop_token& stop) {
  drop_stale(hulls_, meshes);
  warnings_.clear();
  std::set<std::string> names;
  for (uint32_t i = 0; i < materials.linked().materials.size(); ++i) {
    const shader::CompiledMaterial& material = materials.compiled(i);
    if ((material.record.programs.flags & kernel::kHasVolume) == 0) continue;
    for (const shader::AttributeKey& key : material.resources.attributes) names.insert(key.name);
  }

  for (auto& [id, mesh] : meshes) {
    if (mesh->voxel_path.empty() && mesh->voxel_file.empty()) continue;
    Hull& hull = hulls_[mesh];
    if (!hull.mesh || hull.names != names || hull.blender_version != blender_version) {
      try {
        hull = {names, blender_version,
                std::make_shared<const scene::Mesh>(
                    voxels::hull_of(*mesh, grids_of(*mesh, names, blender_version, stop))),
                ""};
      } catch (const Error& error) {
        throw_if_stopped(stop);
        hull = {names, blender_version, std::make_shared<const scene::Mesh>(), error.what()};
      }
    }
    if (!hull.failure.empty()) {
      const std::string file = mesh->voxel_file.empty() ? " (" + mesh->voxel_path + ")" : "";
      warnings_.push_back("Volume \"" + mesh->name + "\"" + file + " is left out: " + hull.failure);
    }
    mesh = hull.mesh;
  }
}

}  // namespace kiln
