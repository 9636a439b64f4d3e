#include "engine/render/host_shading.h"

#include "engine/device/cpu/cpu_device.h"
#include "engine/render/view_settings.h"
#include "kernel/shading/side_program.h"

namespace kiln {

HostShading::HostShading(MaterialStore::Compiler compile)
    : host_(open_cpu_device()), materials_(*host_, compile), textures_(*host_) {}

void HostShading::set_materials(const scene::Scene& scene,
                                const scene::Items<scene::Material>& materials) {
  scene_ = {{}, {}, materials, {}, {}, scene.world, scene.camera, scene.settings};
  materials_.update(materials, scene.settings.blender_version, view_);
  for (const scene::Id id : materials_.linked().images) {
    if (const auto image = scene.images.find(id); image != scene.images.end())
      scene_.images.insert(*image);
  }
  TextureDecoder::start({&decoder_}, scene_);
  view_.integrator = kernel_integrator(scene.settings);
  view_.camera = kernel_camera(scene.camera, scene.settings, 1);
}

void HostShading::with_object(const std::shared_ptr<const scene::Mesh>& mesh,
                              const scene::Object& object, const std::stop_token& stop,
                              const std::function<void(const kernel::SceneView&)>& use) {
  scene::Object alone = object;
  alone.transforms = {object.transforms[0]};
  alone.motion_steps = 0;
  alone.motion_transforms = {};
  for (scene::Id& material : alone.materials) {
    if (!scene_.materials.contains(material)) material = scene::kNoId;
  }
  scene::Scene scene = scene_;
  scene.meshes = {{object.mesh, mesh}};
  scene.objects = {{1, std::make_shared<const scene::Object>(std::move(alone))}};
  const geometry::InstanceTable table =
      geometry::spread_instances(scene, materials_.indices(), false);

  textures_.update(scene_, materials_.linked().images, decoder_, view_, stop);
  kernel::SceneView view = view_;
  AttributeStore attributes(*host_);
  attributes.update(scene, table, materials_, false, view);
  view.instances = table.instances.data();
  view.objects = table.objects.data();
  view.slot_materials = table.slot_materials.data();
  use(view);
}

kernel::float3 HostShading::run(uint32_t program, const kernel::ShadingPoint& point,
                                kernel::Medium* medium) {
  kernel::Counters counters = {};
  return kernel::interpret<kernel::Repertoire::Usual>({program, &counters, medium}, point).emission;
}

}  // namespace kiln
