#include "engine/render/voxel_store.h"

#include "engine/base/error.h"
#include "engine/voxels/hull.h"
#include "engine/voxels/reader.h"

namespace kiln {

void VoxelStore::fill(scene::Items<scene::Mesh>& meshes, const MaterialStore& materials,
                      const std::stop_token& stop) {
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
    if (!hull.mesh || hull.names != names) {
      try {
        hull = {names,
                std::make_shared<const scene::Mesh>(
                    voxels::hull_of(*mesh, voxels::read_grids(*mesh, names, stop))),
                ""};
      } catch (const Error& error) {
        throw_if_stopped(stop);
        hull = {names, std::make_shared<const scene::Mesh>(), error.what()};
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
