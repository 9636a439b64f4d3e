#include "engine/checkpoint/fingerprint.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "engine/base/checksum.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/paths.h"
#include "engine/base/tasks.h"
#include "engine/geometry/smooth_normals.h"
#include "engine/scene/bake.h"
#include "engine/scene/encoding.h"
#include "engine/scene/fields.h"

namespace kiln::checkpoint {
namespace {

using scene::Id;

// Deeper than any value of a graph lies. Parsing is not recursive, but writing is.
constexpr int kDeepestGraph = 64;
// An OpenVDB file's header ends in a random id, so Blender saves the same voxels differently.
constexpr size_t kVdbHeaderBytes = 57;
// What is used comes before its users, so that the first difference is the cause of the others.
constexpr std::string_view kOrder[] = {"the setting", "the camera", "the image", "the material",
                                       "the mesh",    "the light",  "the world"};

uint64_t hash_of_value(const auto& value) {
  scene::Writer writer;
  writer.value(value);
  Checksum sum;
  for (const Array<std::byte>& piece : writer.finish()) sum.add(piece.span());
  return sum.value();
}

// Leaves out fields that have their default, so that a release may add some.
template <scene::Record T>
void each_set_field(const T& record, const auto& visit) {
  static const std::vector<uint64_t> kOfDefaults = [] {
    const T defaults;
    std::vector<uint64_t> hashes;
    scene::Fields<T>::each([&](const char* /*name*/, auto member, auto...) {
      hashes.push_back(hash_of_value(member(defaults)));
    });
    return hashes;
  }();
  auto of_default = kOfDefaults.begin();
  scene::Fields<T>::each([&](const char* name, auto member, auto...) {
    const uint64_t hash = hash_of_value(member(record));
    if (hash != *of_default++) visit(name, hash);
  });
}

bool is_later_field(std::string_view name) {
  constexpr std::string_view kNames[] = {"volume_biased",
                                         "mipmap_path",
                                         "grids",
                                         "voxel_velocity",
                                         "voxel_times",
                                         "splats",
                                         "cubic_voxels",
                                         "shadow_caustics",
                                         "casts_caustics",
                                         "receives_caustics",
                                         "shown_pass",
                                         "jitter",
                                         "jitter_offset",
                                         "cage",
                                         "cage_keeps_corners",
                                         "cage_uv_smooth",
                                         "edge_creases",
                                         "vertex_creases",
                                         "voxel_world_step",
                                         "shutter_frames",
                                         "noise_drift"};
  return std::ranges::count(kNames, name) > 0;
}

std::string part_name(const std::string& kind, const std::string& name) {
  return "the " + kind + " \"" + name + "\"";
}

// Follows the references from the objects and the world, and puts hashes in the place of ids.
class SceneHasher {
 public:
  SceneHasher(const scene::Scene& scene, const std::stop_token& stop)
      : scene_(scene), stop_(stop) {}

  Fingerprint run() {
    add_settings(scene_.settings);
    add("the camera", hash_of(scene_.camera));
    scene::World world = scene_.world;
    world.material = follow("material", scene_.materials, world.material);
    add("the world", hash_of(world));
    add_meshes();
    for (const auto& [id, object] : scene_.objects) follow("object", scene_.objects, id);
    for (const auto& [id, image] : scene_.images) follow("image", scene_.images, id);
    if (scene::Bake bake = scene_.bake; is_baking(bake)) {
      bake.object = follow("object", scene_.objects, bake.object);
      add("the bake", hash_of(bake));
    }
    Fingerprint parts;
    for (const auto& [key, hash] : parts_) parts.push_back({.name = key.second, .hash = hash});
    for (const std::string& name : parts_with_cages())
      parts.push_back({.name = std::string(kCageMark) + name});
    parts.push_back({.name = std::string(kLaterFields), .hash = later_fields_});
    return parts;
  }

 private:
  std::set<std::string> parts_with_cages() const {
    std::set<std::string> names;
    for (const auto& [id, object] : scene_.objects) {
      const auto mesh = scene_.meshes.find(object->mesh);
      if (mesh != scene_.meshes.end() && mesh->second->cage)
        names.insert({part_name("mesh", mesh->second->name), part_name("object", object->name)});
    }
    return names;
  }

  uint64_t hash_of(const auto& record) {
    Checksum sum, later;
    bool has_later_fields = false;
    each_set_field(record, [&](std::string_view name, uint64_t hash) {
      has_later_fields |= is_later_field(name);
      (is_later_field(name) ? later : sum).add(std::as_bytes(std::span(name))).add(hash);
    });
    if (has_later_fields) later_fields_ += later.add(sum.value()).value();
    return sum.value();
  }

  void add(const std::string& name, uint64_t hash) {
    const auto* kind = std::ranges::find_if(kOrder, [&](auto s) { return name.starts_with(s); });
    parts_[{kind - kOrder, name}] += hash;  // Names need not be unique, and a sum has no order.
  }

  void add_settings(scene::Settings settings) {
    const scene::Settings defaults;
    settings.samples = defaults.samples;
    settings.time_limit = defaults.time_limit;
    settings.tile_size = defaults.tile_size;
    settings.blue_noise = defaults.blue_noise;  // Samples of both kinds add up.
    settings.color_config = contents_of(settings.color_config);
    each_set_field(settings, [&](const std::string& name, uint64_t hash) {
      if (!is_later_field(name)) return add("the setting " + name, hash);
      later_fields_ += Checksum().add(std::as_bytes(std::span(name))).add(hash).value();
    });
  }

  // Those that objects show. They refer to nothing, so they can be hashed side by side.
  void add_meshes() {
    std::set<Id> shown;
    for (const auto& [id, object] : scene_.objects) {
      if (scene_.meshes.contains(object->mesh)) shown.insert(object->mesh);
    }
    const std::vector<Id> ids(shown.begin(), shown.end());
    std::vector<uint64_t> hashes(ids.size());
    parallel_for_each(ids.size(), 1 + ids.size() / (size_t{8} * core_count()), [&](size_t i) {
      throw_if_stopped(stop_);
      hashes[i] = hash_of(resolved(*scene_.meshes.at(ids[i])));
    });
    for (size_t i = 0; i < ids.size(); ++i)
      remember("mesh", ids[i], scene_.meshes.at(ids[i])->name, hashes[i]);
  }

  uint64_t remember(const std::string& kind, Id id, const std::string& name, uint64_t hash) {
    add(part_name(kind, name), hash);
    return hashes_[{kind, id}] = hash;
  }

  template <typename Item>
  uint64_t follow(const std::string& kind, const scene::Items<Item>& items, Id id) {
    const auto found = items.find(id);
    if (found == items.end()) return scene::kNoId;
    if (const auto known = hashes_.find({kind, id}); known != hashes_.end()) return known->second;
    throw_if_stopped(stop_);
    return remember(kind, id, found->second->name, hash_of(resolved(*found->second)));
  }

  scene::Mesh resolved(scene::Mesh mesh) const {
    // So it does not matter whether Blender or the engine computes them.
    if (geometry::lacks_normals(mesh)) mesh.normals = geometry::smooth_normals(mesh);
    mesh.voxel_path = contents_of(mesh.voxel_path);
    if (const Array<std::byte>& file = mesh.voxel_file; file.size() > kVdbHeaderBytes)
      mesh.voxel_file = Array(file.span().subspan(kVdbHeaderBytes), file.owner());
    return mesh;
  }

  scene::Image resolved(scene::Image image) const {
    if (image.path.empty()) image.path = image.mipmap_path;
    image.mipmap_path = is_file(image.mipmap_path) ? "mipmaps" : "";
    image.path = contents_of(image.path);
    return image;
  }

  scene::Material resolved(scene::Material material) {
    using Json = nlohmann::json;
    if (scene_.settings.volume_biased)
      material.volume_step_rate = scene::Material{}.volume_step_rate;
    bool is_image = false;
    bool is_in_tiles = false;
    const auto replace_images = [&](int depth, Json::parse_event_t event, Json& parsed) {
      if (event == Json::parse_event_t::key) {
        is_image = is_in_tiles || parsed == "image";
        is_in_tiles |= parsed == "tiles";
      }
      if (event == Json::parse_event_t::object_end) is_in_tiles = false;
      if (event == Json::parse_event_t::value && is_image && parsed.is_number_unsigned())
        parsed = follow("image", scene_.images, parsed.get<Id>());
      return depth < kDeepestGraph;
    };
    const Json graph = Json::parse(material.graph, replace_images, false);
    if (!graph.is_discarded()) material.graph = graph.dump();
    return material;
  }

  scene::Light resolved(scene::Light light) {
    light.material = follow("material", scene_.materials, light.material);
    return light;
  }

  scene::Object resolved(scene::Object object) {
    object.mesh = follow("mesh", scene_.meshes, object.mesh);
    object.light = follow("light", scene_.lights, object.light);
    for (Id& material : object.materials) material = follow("material", scene_.materials, material);
    return object;
  }

  // A hash of the file, or the path itself where there is none.
  std::string contents_of(const std::string& path) const {
    if (!is_file(path)) return path;
    Checksum sum;
    std::vector<std::byte> piece(size_t{1} << 20);
    try {
      InputFile file(path);
      while (const size_t count = file.read(piece)) {
        throw_if_stopped(stop_);
        sum.add(std::span(piece).first(count));
      }
    } catch (const Error& error) {
      if (error.kind() != ErrorKind::File) throw;
      return path;  // The render warns of it.
    }
    return std::to_string(sum.value());
  }

  const scene::Scene& scene_;
  const std::stop_token& stop_;
  std::map<std::pair<ptrdiff_t, std::string>, uint64_t> parts_;
  std::map<std::pair<std::string, Id>, uint64_t> hashes_;
  std::atomic<uint64_t> later_fields_ = 0;
};

}  // namespace

Fingerprint fingerprint_of(const scene::Scene& scene, const std::stop_token& stop) {
  return SceneHasher(scene, stop).run();
}

}  // namespace kiln::checkpoint
