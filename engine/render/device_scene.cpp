#include "engine/render/device_scene.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/render/shading_tier.h"
#include "engine/render/view_settings.h"
#include "engine/scene/validate.h"
#include "engine/tables/tables.h"

namespace kiln {
namespace {

template <typename Item>
const Item* find(const scene::Items<Item>& items, scene::Id id) {
  const auto found = items.find(id);
  return found == items.end() ? nullptr : found->second.get();
}

bool emit_alike(const kernel::Material& a, const kernel::Material& b) {
  constexpr uint32_t kFlags =
      kernel::kEmissive | kernel::kConstantEmission | kernel::kSampledFront | kernel::kSampledBack;
  return ((a.programs.flags ^ b.programs.flags) & kFlags) == 0 &&
         is_zero(a.emission.radiance - b.emission.radiance);
}

std::vector<std::vector<shader::AttributeKey>> attributes_by_material(
    const MaterialStore& materials) {
  std::vector<std::vector<shader::AttributeKey>> keys;
  for (uint32_t i = 0; i < materials.linked().materials.size(); ++i)
    keys.push_back(materials.compiled(i).resources.attributes);
  return keys;
}

}  // namespace

void Steps::begin(const std::string& activity) {
  throw_if_stopped(stop_);
  if (!times_.empty()) times_.back().seconds = watch_.seconds();
  watch_.lap();
  times_.push_back({activity, 0});
  say(Phase::Preparing, activity);
}

void Steps::say(Phase phase, const std::string& activity) {
  Progress progress;
  progress.phase = phase;
  progress.activity = activity;
  progress.device_bytes = device_.used_bytes();
  listener_.on_progress(progress);
}

std::vector<NamedTime> Steps::finish() {
  if (!times_.empty()) times_.back().seconds = watch_.seconds();
  return std::move(times_);
}

DeviceScene::DeviceScene(Device& device)
    : device_(device),
      materials_(device),
      textures_(device),
      geometry_(device),
      attributes_(device),
      lights_(device),
      roles_(device),
      shutter_(device),
      instances_(device, "instances"),
      objects_(device, "objects"),
      slot_materials_(device, "material slots"),
      filter_(device, "the pixel filter"),
      energy_(device, "the energy tables"),
      sobol_(device, "the sampler") {
  view_.sobol = sobol_.upload(std::span(&sobol_table(), 1));
}

void DeviceScene::note_edits(const scene::Scene& scene, bool interactive) {
  const scene::Settings& settings = scene.settings;
  const scene::Settings& before = scene_.settings;
  const bool version = settings.blender_version != before.blender_version;
  const bool images =
      scene.images != scene_.images || TextureSettings::of(settings) != TextureSettings::of(before);
  const auto world_of = [](const scene::Scene& of) {
    return std::tuple(find(of.materials, of.world.material), of.world.importance_sampling,
                      of.world.map_resolution);
  };
  const auto ids = [](const auto& items) { return std::views::keys(items); };

  stale_.materials |= version || scene.materials != scene_.materials;
  stale_.textures |= images;
  stale_.geometry |= interactive != interactive_ || scene.meshes != given_meshes_ ||
                     scene.objects != scene_.objects ||
                     settings.motion_blur != before.motion_blur ||
                     !std::ranges::equal(ids(scene.materials), ids(scene_.materials));
  stale_.attributes |= !have_equal_attributes(scene.world, scene_.world);
  stale_.shapes |= stale_.geometry || stale_.materials || stale_.attributes || images;
  stale_.world |= images || world_of(scene) != world_of(scene_);
  stale_.lights |= scene.lights != scene_.lights || settings.light_tree != before.light_tree ||
                   light::clamps(settings) != light::clamps(before) ||
                   scene.world.visibility != scene_.world.visibility ||
                   scene.world.max_bounces != scene_.world.max_bounces ||
                   scene.world.cast_shadow != scene_.world.cast_shadow ||
                   settings.motion_blur != before.motion_blur ||
                   !std::ranges::equal(ids(scene.materials), ids(scene_.materials));
  stale_.attributes |= settings.passes != before.passes;
  stale_.roles |= settings.volume_step_rate != before.volume_step_rate || stale_.materials ||
                  images || stale_.attributes ||
                  scene.world.light_group != scene_.world.light_group;
  stale_.filter |= settings.filter != before.filter || settings.filter_width != before.filter_width;
  interactive_ = interactive;
  scene_ = scene;
  given_meshes_ = scene.meshes;
}

void DeviceScene::update_materials() {
  // A failure part of the way leaves nothing to compare with next time.
  const Stale before = std::exchange(stale_, {});
  const std::vector<kernel::Material> records = materials_.linked().materials;
  const std::vector<scene::Id> images = materials_.linked().images;
  const std::vector<shader::AttributeKey> ids = materials_.linked().attributes;
  const std::vector<shader::Shape> topologies = materials_.linked().topologies;
  const auto attributes = std::exchange(attributes_read_, {});
  materials_.update(scene_.materials, scene_.settings.blender_version, view_);
  attributes_read_ = attributes_by_material(materials_);
  if (const auto space = materials_.working_space(); view_.energy == nullptr || space != space_) {
    view_.energy = nullptr;
    view_.energy = energy_.upload(std::span(energy_tables_in(space).get(), 1));
    space_ = space;
  }

  stale_ = before;
  stale_.materials = false;
  stale_.programs |= topologies != materials_.linked().topologies;
  stale_.textures |= images != materials_.linked().images;
  stale_.attributes |= ids != materials_.linked().attributes || attributes != attributes_read_;
  stale_.lights |= !std::ranges::equal(records, materials_.linked().materials, emit_alike);
}

bool DeviceScene::has_partly_seen_light() const {
  const auto emits = [&](scene::Id material) {
    const uint32_t index = materials_.indices().at(material);
    return (materials_.linked().materials[index].programs.flags & kernel::kEmissive) != 0;
  };
  return role_needs_.partly_seen_lamps ||
         std::ranges::any_of(role_needs_.partly_seen_materials, emits) ||
         (is_partly_seen(scene_.world.visibility) && emits(scene_.world.material));
}

void DeviceScene::update_features() {
  features_ = {};
  view_.material_flags = 0;
  for (const kernel::Material& material : materials_.linked().materials) {
    view_.material_flags |= material.programs.flags;
    features_.veiled_shadows |=
        (material.programs.flags & (kernel::kSeeThrough | kernel::kCutout | kernel::kOnlyVolume)) ==
        kernel::kSeeThrough;
    features_.varying_emitters |= (material.programs.flags & kernel::kConstantEmission) == 0;
  }
  for (const auto& [id, index] : materials_.indices()) {
    const shader::CompiledMaterial& material = materials_.compiled(index);
    features_.repertoire = std::max(features_.repertoire, material.surface.repertoire);
    features_.plain_shadows &= material.shadow.repertoire == kernel::Repertoire::Plain;
    features_.plain_emitters &= material.emission.repertoire == kernel::Repertoire::Plain;
  }
  const auto any_material = [&](uint32_t flag) { return (view_.material_flags & flag) != 0; };
  features_.cutouts = any_material(kernel::kCutout);
  features_.subsurface = any_material(kernel::kHasSubsurface);
  features_.volumes = any_material(kernel::kHasVolume);
  features_.varying_emitters |= any_material(kernel::kWritesAovs) && !passes_.aovs.empty();
  const bool has_portals =
      std::ranges::any_of(scene_.lights | std::views::values, &scene::Light::portal);
  features_.varying_emitters |= has_portals;
  features_.guides = passes_.layers[kernel::kGuideAlbedo] > 0;
  features_.adaptive = passes_.is_adaptive;
  features_.occlusion = passes_.layers[kernel::kOcclusion] > 0 || scene_.settings.ao_added > 0;
  features_.volume_programs =
      features_.volumes && (any_material(kernel::kVolumeProgram) || voxels_.any());
  features_.shapes = geometry_.shapes();
  features_.timed_rays = rays_need_time(scene_, view_.bvh);
  const uint32_t weighs_as_cycles =
      role_needs_.own_shadows || any_material(kernel::kTellsRaysApart) || has_partly_seen_light()
          ? 1
          : 0;
  stale_.lights |=
      std::exchange(view_.lights.weighs_as_cycles, weighs_as_cycles) != weighs_as_cycles;
  if (has_portals || weighs_as_cycles != 0 || features_.volumes || features_.occlusion ||
      scene_.settings.ao_bounces > 0 || features_.shapes != kernel::Shapes::Triangles ||
      role_needs_.any || passes_.needs_full_repertoire())
    features_.repertoire = kernel::Repertoire::Full;
  view_.roles.hides_surfaces = role_needs_.shadow_catchers || role_needs_.shadow_linking;
  const scene::World& world = scene_.world;
  view_.lights.world_material = world.material == scene::kNoId
                                    ? MaterialStore::kBlack
                                    : materials_.indices().at(world.material);
  view_.lights.world_visibility = world.visibility;
  const kernel::Material& around = materials_.linked().materials[view_.lights.world_material];
  const bool sun_pierces_fog = std::ranges::any_of(scene_.lights, [](const auto& entry) {
    return entry.second->type == scene::LightType::Sun && !entry.second->cast_shadow;
  });
  view_.lights.is_fogged = smallest(around.fill.extinction) > 0 && !sun_pierces_fog;
}

void DeviceScene::update_world(Wavefront& wavefront, const std::stop_token& stop) {
  lights_.forget_world(view_);
  const shader::CompiledMaterial& world = materials_.compiled(view_.lights.world_material);
  if (!scene_.world.importance_sampling ||
      (world.record.programs.flags & kernel::kConstantEmission) != 0)
    return;
  uint32_t texture_width = 0;
  for (const scene::Id image : world.resources.images)
    texture_width = std::max(texture_width, textures_.width_of(image));
  wavefront.prepare(uint64_t{1} << 20, features_, false, false);
  lights_.map_world(scene_.world, texture_width, world.resources.sun, wavefront, view_, stop);
}

void DeviceScene::update_lights() {
  const light::LightSources sources = {
      scene_,
      materials_.linked().materials,
      materials_.indices(),
      geometry_.merged_run(),
      geometry_.mesh_runs(),
      lights_.world_radiance(),
      average(abs(materials_.linked().materials[view_.lights.world_material].emission.radiance)),
      view_.lights.weighs_as_cycles != 0};
  lights_.upload(light::gather_lights(sources, table_), view_);
  view_.instances = instances_.upload(table_.instances);
  shining_ = shining_objects();
}

ShiningObjects DeviceScene::shining_objects() const {
  return {scene_, table_, materials_, geometry_};
}

void DeviceScene::update(const scene::Scene& scene, const RenderOptions& options,
                         const TextureDecoder& decoder, Wavefront& wavefront, Steps& steps) {
  const bool interactive = options.interactive;
  note_edits(scene, interactive);
  scene::check_references(scene_);
  const auto refresh = [&](bool& stale, const char* activity, const auto& work) {
    if (!stale) return;
    steps.begin(activity);
    work();
    stale = false;
  };

  refresh(stale_.materials, "Compiling materials", [&] { update_materials(); });
  if (stale_.geometry) role_needs_ = RoleNeeds::of(scene_);
  passes_ = plan_passes(scene_.settings, options.denoising_guides, role_needs_.shadow_catchers);
  if (stale_.shapes) {
    if (stale_.geometry) steps.begin("Shaping meshes and volumes");
    scene::Items<scene::Mesh> meshes = shaper_.shape(scene_, materials_, interactive, steps.stop());
    voxels_.fill(meshes, materials_, scene_.settings.blender_version, steps.stop());
    stale_.geometry |= meshes != shaped_meshes_;
    shaped_meshes_ = std::move(meshes);
    stale_.shapes = false;
  }
  scene_.meshes = shaped_meshes_;
  refresh(stale_.geometry, "Building the BVH", [&] {
    stale_.attributes = stale_.roles = true;
    const bool lights_were_stale =
        std::exchange(stale_.lights, true) || !geometry_.merged_run().triangles.empty();
    table_ = geometry::spread_instances(scene_, materials_.indices(), !interactive);
    geometry_.update(scene_, table_, interactive, view_, steps.stop());
    view_.objects = objects_.upload(table_.objects);
    view_.slot_materials = slot_materials_.upload(table_.slot_materials);
    if (lights_were_stale || !geometry_.merged_run().triangles.empty() ||
        !shining_.shine_like(shining_objects()))
      return;
    shining_.restore_emitters(table_);
    view_.instances = instances_.upload(table_.instances);
    stale_.lights = false;
  });
  update_features();
  refresh(stale_.attributes, "Uploading attributes", [&] {
    attributes_.update(scene_, table_, materials_, passes_.layers[kernel::kUv] > 0, view_);
  });
  refresh(stale_.textures, "Loading textures", [&] {
    textures_.update(scene_, materials_.linked().images, decoder, view_, steps.stop());
  });
  device_.load_kernels(
      features_.stages(), [&](const std::string& text) { steps.say(Phase::Compiling, text); },
      steps.stop());

  const bool full = features_.is_full();
  if (full && stale_.roles) {
    roles_.update(scene_, materials_, passes_.light_groups, view_.roles, steps.stop());
    stale_.roles = false;
  }
  features_.overlapping_volumes = features_.volumes ? roles_.overlapping_volumes() : 0;
  if (std::exchange(programs_are_full_, full) != full || stale_.programs)
    choose_shading_tier(device_, materials_.linked(), full, steps.stop());
  stale_.programs = false;
  if (stale_.filter)
    filter_.upload(filter_offsets(scene_.settings.filter, scene_.settings.filter_width));
  stale_.filter = false;
  view_.integrator = kernel_integrator(scene_.settings);
  view_.camera = kernel_camera(scene_.camera, scene_.settings, 1);
  view_.camera.filter_offsets = filter_.as<float>();
  shutter_.update(scene_, view_);
  refresh(stale_.world, "Mapping the world", [&] {
    stale_.lights = true;
    update_world(wavefront, steps.stop());
  });
  refresh(stale_.lights, "Building the light tree", [&] { update_lights(); });
}

std::vector<std::string> DeviceScene::warnings() const {
  std::vector<std::string> all = materials_.warnings();
  all.insert(all.end(), textures_.warnings().begin(), textures_.warnings().end());
  all.insert(all.end(), voxels_.warnings().begin(), voxels_.warnings().end());
  if (features_.volumes) all.insert(all.end(), roles_.warnings().begin(), roles_.warnings().end());
  if (!lights_.warning().empty()) all.push_back(lights_.warning());
  return all;
}

}  // namespace kiln
