#pragma once

#include <string>
#include <vector>

#include "engine/device/device.h"
#include "engine/render/item_cache.h"
#include "engine/shader/link.h"

namespace kiln {

// The scene's compiled materials, on the host and on the device.
class MaterialStore {
 public:
  static constexpr uint32_t kDefaultSurface = 0;
  static constexpr uint32_t kBlack = 1;

  using Compiler = shader::CompiledMaterial (*)(const scene::Material&, BlenderVersion);

  explicit MaterialStore(Device& device, Compiler compile = shader::compile)
      : compile_(compile),
        records_(device, "materials"),
        code_(device, "shader code"),
        tables_(device, "shader tables") {}

  // Compiles only new items.
  void update(const scene::Items<scene::Material>& materials, uint32_t blender_version,
              kernel::SceneView& view);

  const shader::LinkedMaterials& linked() const { return linked_; }
  const std::map<scene::Id, uint32_t>& indices() const { return indices_; }  // With kNoId.
  const shader::CompiledMaterial& compiled(uint32_t index) const { return *compiled_[index]; }
  std::optional<shader::RgbRows> working_space() const;  // Nothing for Rec. 709.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  Compiler compile_;
  uint32_t version_ = 0;
  std::array<shader::CompiledMaterial, 2> built_in_;
  ItemCache<scene::Material, shader::CompiledMaterial> cache_;
  std::vector<const shader::CompiledMaterial*> compiled_;
  std::map<scene::Id, uint32_t> indices_;
  shader::LinkedMaterials linked_;
  std::vector<std::string> warnings_;
  Buffer records_, code_, tables_;
};

}  // namespace kiln
