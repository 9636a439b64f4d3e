#include "engine/prepare/host_shading.h"

#include "engine/backend/cpu/cpu_device.h"
#include "engine/base/tasks.h"
#include "engine/geometry/random_ids.h"
#include "engine/prepare/property_store.h"
#include "kernel/shading/side_program.h"

namespace kiln {
namespace {

Shared<geometry::InstanceTable> table_of(const HostObject& host,
                                         const geometry::StoredGeometry& mesh) {
  scene::Object object;
  object.mesh = 1;
  object.transforms = {host.to_world.value};
  object.random_ids = {host.random_id};
  object.color = host.color;
  object.pass_index = host.pass_index;
  object.attributes = host.attributes;
  geometry::Spreading spreading;
  for (uint32_t slot = 0; slot < host.slots.size(); ++slot)
    spreading.material_indices[object.materials.emplace_back(slot)] = slot;
  return share(spread_instances({{1, share(std::move(object))}}, {{1, mesh}}, spreading));
}

}  // namespace

HostObject HostObject::of(const scene::Object& object, bool watches_place,
                          std::vector<Shared<shader::CompiledMaterial>> programs,
                          const ShaderContext& context) {
  std::ranges::replace(programs, nullptr, share(shader::CompiledMaterial{}));
  std::vector<const shader::CompiledMaterial*> to_link;
  for (const Shared<shader::CompiledMaterial>& program : programs) to_link.push_back(program.get());
  shader::LinkedMaterials linked = shader::link(to_link);
  std::vector<Slot> slots;
  for (const kernel::Material& record : linked.materials)
    slots.push_back({record.programs.emission, record.emission.pass_index});
  return {.slots = std::move(slots),
          .code = std::move(linked.code),
          .tables = std::move(linked.tables),
          .images = linked.images,
          .attribute_needs = AttributeNeeds::of(programs, linked.attributes),
          .context = context.narrowed_to(linked.images),
          .to_world = {object.transforms[0], watches_place},
          .random_id = object.random_ids.empty() ? geometry::random_id_of(object.name)
                                                 : object.random_ids[0],
          .color = object.color,
          .pass_index = object.pass_index,
          .attributes = object.attributes};
}

std::vector<Shared<DecodedImage>> HostShading::images_of(const HostObject& object,
                                                         const std::stop_token& stop) {
  const ShaderContext& context = object.context;
  const auto decode = [&](const Shared<scene::Image>& image) {
    return decoded_.at(image).update({image, context.texture_settings}, stop);
  };
  std::vector<Shared<scene::Image>> distinct;
  for (const auto& [id, image] : context.images) {
    decoded_.try_emplace(image);
    if (std::ranges::count(distinct, image) == 0) distinct.push_back(image);
  }
  parallel_for_each(distinct.size(), 1, [&](size_t i) { decode(distinct[i]); });
  std::vector<Shared<DecodedImage>> images;
  for (const scene::Id id : object.images)
    images.push_back(context.images.contains(id) ? decode(context.images.at(id))
                                                 : share(DecodedImage{}));
  return images;
}

void HostShading::with_view(const HostObject& object, const geometry::StoredGeometry& mesh,
                            const std::stop_token& stop,
                            const std::function<void(const kernel::SceneView&)>& use) {
  const Shared<geometry::InstanceTable> table = table_of(object, mesh);
  std::vector<kernel::Image> images;
  std::vector<CachedFile> files;
  for (const Shared<DecodedImage>& image : images_of(object, stop)) {
    images.push_back(kernel_image(image->texture, image->texture.texels.data()));
    files.push_back(image->cached);
  }
  std::vector<kernel::Material> materials(object.slots.size());
  for (size_t i = 0; i < materials.size(); ++i)
    materials[i].emission.pass_index = object.slots[i].pass_index;
  const std::unique_ptr<Device> host = open_cpu_device();
  AttributeStore attribute_store(*host);
  PropertyStore property_store(*host);
  const AttributeNeeds& needs = object.attribute_needs;
  const MeshAttributes attributes =
      attribute_store.make({table, needs, object.context.version}, stop);
  const Properties properties =
      property_store.make({table, object.context.world_attributes, needs.keys}, stop);

  kernel::SceneView view = {};
  view.geometry.primitives = mesh.primitives->records.data();
  view.geometry.vertices = mesh.primitives->vertices.data();
  view.instances = table->instances.data();
  view.objects = table->objects.data();
  view.meshes = attributes.device_meshes;
  view.attributes = attributes.device_table;
  view.attribute_count = needs.keys.size();
  view.properties = properties.device_table;
  view.property_values = properties.device_values;
  view.slot_materials = table->slot_materials.data();
  view.materials = materials.data();
  view.code = reinterpret_cast<const kernel::CodeBlock*>(object.code.data());
  view.node_tables = reinterpret_cast<const kernel::float4*>(object.tables.data());
  view.images = images.data();
  view.camera = object.context.camera.value;
  view.integrator.blender_version = object.context.version;
  TextureCache cache(*host);
  TextureCache::Requests requests(*host);
  view.texture_cache = cache.reset(std::move(files));
  view.texture_cache.bias = object.context.texture_settings.mip_bias();
  cache.attach(requests, nullptr, view.texture_cache);
  cache.run(requests, *host->open_stream(), view.texture_cache, 1, [&] { use(view); }, stop);
}

kernel::float3 HostShading::run(uint32_t program, const kernel::ShadingPoint& point) {
  kernel::Counters counters = {};
  return kernel::interpret<kernel::ShadingVariant::Usual>({program, &counters}, point).emission;
}

}  // namespace kiln
