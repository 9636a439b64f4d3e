#pragma once

#include <functional>

#include "engine/prepare/attribute_store.h"
#include "engine/prepare/shader_context.h"
#include "kernel/closure/phase.h"
#include "kernel/geometry/surface.h"

namespace kiln {

// The first instance of an object, with all that its programs can read but for its geometry.
struct HostObject {
  struct Slot {
    uint32_t emission_program;
    float pass_index;
    bool operator==(const Slot&) const = default;
  };

  std::vector<Slot> slots;
  std::vector<uint32_t> code;
  std::vector<float> tables;
  std::vector<scene::Id> images;
  AttributeNeeds attribute_needs;
  ShaderContext context;
  MaybeWatched<scene::Matrix> to_world;
  uint32_t random_id;
  std::array<float, 4> color;
  int32_t pass_index;
  std::vector<scene::Attribute> attributes;

  // `programs` are by slot, and null where none will run.
  static HostObject of(const scene::Object& object, bool watches_place,
                       std::vector<Shared<shader::CompiledMaterial>> programs,
                       const ShaderContext& context);
  bool operator==(const HostObject&) const = default;
};

// Runs programs on the host, for what must be known before a render. So no GPU has to compile
// another interpreter.
class HostShading {
 public:
  // Lends `use` a view that has this one instance, whose materials are numbered by slot. It is
  // called again for as long as its programs lack tiles of the texture cache.
  void with_view(const HostObject& object, const geometry::StoredGeometry& mesh,
                 const std::stop_token& stop,
                 const std::function<void(const kernel::SceneView&)>& use);
  void forget_other_images(const scene::Items<scene::Image>& images) {
    keep_only(decoded_, images | std::views::values);
  }

  // Returns the emission.
  static kernel::float3 run(uint32_t program, const kernel::ShadingPoint& point);

 private:
  std::vector<Shared<DecodedImage>> images_of(const HostObject& object,
                                              const std::stop_token& stop);

  std::map<Shared<scene::Image>, Product<ImageDecoder>> decoded_;
};

}  // namespace kiln
