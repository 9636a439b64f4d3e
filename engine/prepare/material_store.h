#pragma once

#include "engine/device/device.h"
#include "engine/prepare/product.h"
#include "engine/shader/link.h"

namespace kiln {

struct MaterialCompiler {
  struct Inputs {
    Shared<scene::Material> material;  // Null for Cycles' default surface.
    BlenderVersion version;
    Shared<std::set<scene::Id>> cached_images;
    decltype(&shader::compile) compile = shader::compile;
    bool operator==(const Inputs&) const = default;
  };

  static shader::CompiledMaterial make(const Inputs& in, const std::stop_token& /*stop*/) {
    return in.compile(in.material ? *in.material : shader::default_surface(in.version), in.version,
                      *in.cached_images);
  }
};

using MaterialCompilers = std::map<Shared<scene::Material>, Product<MaterialCompiler>>;

// A scene's materials, in the order in which kernels number them.
struct Materials {
  static constexpr uint32_t kDefaultSurface = 0;
  static constexpr uint32_t kBlack = 1;

  Shared<scene::Items<scene::Material>> items;
  Shared<std::set<scene::Id>> cached_images;
  std::map<scene::Id, uint32_t> indices;  // With kNoId.
  std::vector<Shared<shader::CompiledMaterial>> compiled;
  shader::LinkedMaterials linked;
  uint32_t all_flags = 0;
  std::optional<shader::RgbRows> working_space;  // Nothing for Rec. 709.
  std::vector<std::string> warnings;
  const kernel::Material* device_records = nullptr;
  const kernel::CodeBlock* device_code = nullptr;
  const kernel::float4* device_tables = nullptr;

  const Shared<shader::CompiledMaterial>& of(scene::Id id) const {
    return compiled[indices.at(id)];
  }
  // The cached images that no volume reads, and that therefore need not be loaded whole.
  std::set<scene::Id> only_cached_images() const;
  bool has(scene::Id id, uint32_t flags) const {
    return (of(id)->record.programs.flags & flags) != 0;
  }
};

// Compiles the materials that are new, and links them all.
class MaterialStore {
 public:
  static constexpr const char* kActivity = "Compiling materials";
  struct Inputs {
    Shared<scene::Items<scene::Material>> materials;
    BlenderVersion version;
    Shared<std::set<scene::Id>> cached_images;
    bool operator==(const Inputs&) const = default;
  };

  explicit MaterialStore(Device& device)
      : records_(device, "materials"),
        code_(device, "shader code"),
        tables_(device, "shader tables") {}

  Materials make(const Inputs& in, const std::stop_token& stop);

 private:
  Shared<scene::Material> black_ = share(scene::Material{});
  MaterialCompilers compilers_;
  Buffer records_, code_, tables_;
};

}  // namespace kiln
