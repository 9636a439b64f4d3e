#include "engine/prepare/material_store.h"

#include "engine/base/tasks.h"

namespace kiln {

std::set<scene::Id> Materials::only_cached_images() const {
  std::set<scene::Id> images = *cached_images;
  for (const Shared<shader::CompiledMaterial>& material : compiled) {
    if ((material->record.programs.flags & kernel::kHasVolume) == 0) continue;
    for (const scene::Id id : material->resources.images) images.erase(id);
  }
  return images;
}

Materials MaterialStore::make(const Inputs& in, const std::stop_token& stop) {
  Materials made;
  made.items = in.materials;
  made.cached_images = in.cached_images;
  made.indices = {{scene::kNoId, Materials::kDefaultSurface}};
  std::vector<Shared<scene::Material>> sources(2);
  sources[Materials::kBlack] = black_;
  for (const auto& [id, material] : *in.materials) {
    made.indices[id] = sources.size();
    sources.push_back(material);
  }
  keep_only(compilers_, sources);
  for (const Shared<scene::Material>& source : sources) compilers_.try_emplace(source);
  std::vector<MaterialCompilers::value_type*> stale;
  for (auto& entry : compilers_) {
    if (!entry.second.is_made_from({entry.first, in.version, in.cached_images}))
      stale.push_back(&entry);
  }
  parallel_for_each(stale.size(), 1, [&](size_t i) {
    stale[i]->second.update({stale[i]->first, in.version, in.cached_images}, stop);
  });

  std::vector<const shader::CompiledMaterial*> to_link;
  for (const Shared<scene::Material>& source : sources) {
    const shader::CompiledMaterial& compiled = *made.compiled.emplace_back(
        compilers_.at(source).update({source, in.version, in.cached_images}, stop));
    to_link.push_back(&compiled);
    made.all_flags |= compiled.record.programs.flags;
    if (!made.working_space) made.working_space = compiled.working_space;
    for (const auto& [node, reason] : compiled.unsupported)
      made.warnings.push_back("Material \"" + source->name + "\", node \"" + node +
                              "\": " + reason);
  }
  made.linked = shader::link(to_link);
  made.device_records = records_.upload(made.linked.materials);
  made.device_code = reinterpret_cast<const kernel::CodeBlock*>(code_.upload(made.linked.code));
  made.device_tables = reinterpret_cast<const kernel::float4*>(tables_.upload(made.linked.tables));
  return made;
}

}  // namespace kiln
