#include "engine/render/material_store.h"

#include "engine/base/tasks.h"

namespace kiln {

void MaterialStore::update(const scene::Items<scene::Material>& materials, uint32_t blender_version,
                           kernel::SceneView& view) {
  if (version_ != blender_version) {
    cache_.clear();
    built_in_ = {shader::compile(shader::default_surface(blender_version), blender_version),
                 shader::compile({}, blender_version)};
    version_ = blender_version;
  }
  drop_stale(cache_, materials);
  std::vector<std::pair<std::shared_ptr<const scene::Material>, shader::CompiledMaterial>> fresh;
  for (const auto& [id, material] : materials) {
    if (!cache_.contains(material)) fresh.push_back({material, {}});
  }
  parallel_for_each(fresh.size(), 1, [&](size_t i) {
    fresh[i].second = compile_(*fresh[i].first, blender_version);
  });
  cache_.insert(std::move_iterator(fresh.begin()), std::move_iterator(fresh.end()));

  compiled_ = {&built_in_[kDefaultSurface], &built_in_[kBlack]};
  indices_ = {{scene::kNoId, kDefaultSurface}};
  warnings_.clear();
  for (const auto& [id, material] : materials) {
    indices_[id] = compiled_.size();
    compiled_.push_back(&cache_.at(material));
    for (const auto& [node, reason] : compiled_.back()->unsupported) {
      warnings_.push_back("Material \"" + material->name + "\", node \"" + node + "\": " + reason);
    }
  }
  linked_ = shader::link(compiled_);
  view.materials = records_.upload(linked_.materials);
  view.code = reinterpret_cast<const kernel::CodeBlock*>(code_.upload(linked_.code));
  view.node_tables = reinterpret_cast<const kernel::float4*>(tables_.upload(linked_.tables));
}

std::optional<shader::RgbRows> MaterialStore::working_space() const {
  for (const shader::CompiledMaterial* material : compiled_) {
    if (material->working_space) return material->working_space;
  }
  return std::nullopt;
}

}  // namespace kiln
