#include "engine/light/mesh_lights.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "engine/base/tasks.h"
#include "engine/light/triangle_emitters.h"
#include "engine/scene/matrix.h"

namespace kiln::light {
namespace {

using kernel::kNone;

// A dark triangle still has its entry in triangle_emitters, which is this much smaller.
constexpr size_t kEntriesPerEmitter = 64;

// A receiver is taken into the mesh's space, which a flattened copy does not allow.
bool can_share(const scene::Matrix& to_world) { return scene::inverse(to_world).has_value(); }

}  // namespace

MeshLights::MeshLights(const LightSources& sources, const EmitterLimits& limits)
    : sources_(sources), limits_(limits) {
  find_families();
  share_the_largest();
}

void MeshLights::find_families() {
  using Key = std::tuple<const geometry::Primitives*, std::vector<uint32_t>, uint32_t, uint32_t>;
  std::map<Key, uint32_t> known;
  const auto family_of = [&](const EmittingObject& object, uint32_t flags) {
    std::vector<uint32_t> materials(object.slots.size());
    std::ranges::transform(object.slots, materials.begin(), &Emission::material);
    const auto [entry, is_new] =
        known.try_emplace({object.primitives.get(), std::move(materials), object.visibility, flags},
                          families_.size());
    if (is_new) families_.push_back({&object, flags, count_sampled_triangles(object, flags)});
    return entry->second;
  };

  for (const EmittingObject& object : *sources_.objects) {
    if (!object.primitives) continue;
    instance_families_.resize(object.first_instance + object.transforms.size(), kNone);
    if ((object.visibility & kLitRays) == 0) continue;
    uint32_t still = kNone, blurred = kNone;
    for (uint32_t i = 0; i < object.transforms.size(); ++i) {
      const uint32_t flags = object.instance_flags[i];
      if ((flags & (kernel::kSegments | kernel::kVanished)) != 0) continue;
      uint32_t& family = (flags & kernel::kBlurred) != 0 ? blurred : still;
      if (family == kNone) family = family_of(object, flags & kernel::kBlurred);
      if (families_[family].sampled_triangles == 0) continue;
      instance_families_[object.first_instance + i] = family;
      families_[family].copies += can_share(object.transforms[i]) ? 1 : 0;
    }
  }
}

void MeshLights::share_the_largest() {
  const auto saving = [](const Family* family) {
    const size_t size =
        family->sampled_triangles + family->object->primitives->count() / kEntriesPerEmitter;
    return family->copies < 2 || size < 2 ? 0 : (family->copies - 1) * size;
  };
  std::vector<Family*> chosen;
  chosen.reserve(families_.size());
  for (Family& family : families_) chosen.push_back(&family);
  std::ranges::stable_sort(chosen, {}, saving);
  size_t copied = 0;
  std::erase_if(chosen, [&](const Family* family) {
    copied += saving(family);
    if (copied <= limits_.copied || shared_triangles_ + family->sampled_triangles > limits_.total)
      return true;
    shared_triangles_ += family->sampled_triangles;
    return false;
  });

  parallel_for_each(chosen.size(), 1, [&](size_t i) {
    Family& family = *chosen[i];
    Lights triangles;
    add_triangles(triangles, *family.object, {.instance_flags = family.instance_flags});
    if (triangles.emitters.empty()) return;
    build_trees(triangles, sources_, shared_triangles_);
    family.shared.emplace(std::move(triangles));
  });
}

void MeshLights::add_instances(Lights& lights) const {
  lights.mesh_lights.resize(instance_families_.size());
  for (const EmittingObject& object : *sources_.objects) {
    for (uint32_t i = 0; object.primitives && i < object.transforms.size(); ++i) {
      const uint32_t family = instance_families_[object.first_instance + i];
      if (family == kNone || add_instance(lights, object, i, family)) continue;
      lights.warning = "Object \"" + object.name +
                       "\" is not sampled as a light, since the scene has too many different "
                       "glowing triangles. It is noisier, and clamps may dim it";
      break;
    }
  }
}

// Returns whether there was room for it.
bool MeshLights::add_instance(Lights& lights, const EmittingObject& object, uint32_t copy,
                              uint32_t family_index) const {
  const Family& family = families_[family_index];
  const scene::Matrix& to_world = object.transforms[copy];
  const uint32_t instance = object.first_instance + copy;
  const bool shares = family.shared && can_share(to_world);
  const size_t added = shares ? 1 : family.sampled_triangles;
  if (shared_triangles_ + lights.emitters.size() + added > limits_.total) return false;
  if (shares) {
    auto [emitter, intensity] = family.shared->copy_at(to_world);
    emitter.shape.instance = instance;
    emitter.beam.unlit_sets = object.unlit_sets();
    lights.mesh_lights[instance].emitter = lights.emitters.size();
    lights.add(emitter, intensity);
  } else {
    lights.mesh_lights[instance].first_triangle = lights.triangle_emitters.size();
    add_triangles(lights, object,
                  {.to_world = to_world,
                   .instance_flags = object.instance_flags[copy],
                   .instance = instance,
                   .unlit_sets = object.unlit_sets()});
  }
  return true;
}

void MeshLights::append_shared(Lights& lights) const {
  std::vector<std::optional<SharedMesh::Place>> places(families_.size());
  for (size_t instance = 0; instance < lights.mesh_lights.size(); ++instance) {
    kernel::MeshLight& mesh = lights.mesh_lights[instance];
    if (mesh.emitter == kNone) continue;
    const uint32_t family = instance_families_[instance];
    std::optional<SharedMesh::Place>& place = places[family];
    if (!place) place = families_[family].shared.value().append_to(lights);
    mesh.first_triangle = place->first_triangle;
    lights.emitters[mesh.emitter].shape.primitive = place->root_children;
  }
}

}  // namespace kiln::light
