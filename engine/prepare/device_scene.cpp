#include "engine/prepare/device_scene.h"

#include <algorithm>

#include "engine/scene/bake.h"
#include "engine/scene/validate.h"

namespace kiln {

// What one update has so far.
struct DeviceScene::Update {
  const scene::Scene& scene;
  const RenderOptions& options;
  Steps& steps;
  ShaderContext context;
  Shared<Materials> materials = {};
  Shared<Instances> instances = {};
  Shared<Textures> textures = {};
  Shared<ObjectFeatures> needs = {};
  Shared<Volumes> volumes = {};
  bool has_voxels = false;
  bool weighs_as_cycles = false;
  PreparedScene out = {};

  double paths() const {
    return double(scene.settings.width) * scene.settings.height * scene.settings.samples;
  }
  void warn(const std::vector<std::string>& warnings) {
    out.warnings.insert(out.warnings.end(), warnings.begin(), warnings.end());
  }
};

DeviceScene::DeviceScene(FrameDevice& target, const TextureDecoder& decoder)
    : target_(target), textures_(target.device, decoder, target.texture_cache) {
  sobol_.upload(std::span(&sobol_table(), 1));
}

void DeviceScene::prepare_geometry(Update& now) {
  Steps& steps = now.steps;
  const bool is_final = !now.options.interactive;
  const auto recipes = steps.make(recipes_, {.meshes = given_meshes_,
                                             .objects = given_objects_,
                                             .materials = now.materials,
                                             .context = now.context,
                                             .follows_moves = is_final});
  now.has_voxels = std::ranges::any_of(*recipes | std::views::keys, [&](scene::Id id) {
    return geometry::is_volume(*given_meshes_->at(id));
  });
  // With voxels, no shape can change the stages, so their programs compile while they are read.
  if (now.has_voxels) {
    choose_stages(now, kernel::Shapes::Triangles);
    offer_programs(now);
  }
  const auto shapes = steps.make(shapes_, {given_meshes_, recipes});
  for (const scene::Id id : *recipes | std::views::keys) now.warn(warnings_of(*shapes->at(id)));
  const auto stored = steps.make(primitives_, {.geometries = shapes, .leaves_room = !is_final});
  const size_t copied = is_final ? geometry::copied_triangles_worth_merging(now.paths()) : 0;
  now.instances = steps.make(instances_, {given_objects_,
                                          stored,
                                          {.material_indices = now.materials->indices,
                                           .merges_static = is_final,
                                           .copied_triangles = copied,
                                           .motion_blur = now.scene.settings.motion_blur}});
  now.instances->fill(now.out.view);
}

AccelerationBuilder::Inputs DeviceScene::traced_scene(const Update& now) const {
  const uint32_t of_all = has_shadow_caustics(now.scene, *now.needs) ? kernel::kCastsRays : 0U;
  std::vector<uint32_t> flags;
  for (const kernel::Material& material : now.materials->linked.materials)
    flags.push_back((material.programs.flags & AccelerationBuilder::kTracedFlags) | of_all);
  return {.instances = now.instances,
          .is_editable = now.options.interactive,
          .paths = {now.paths()},
          .material_flags = {std::move(flags), target_.tracer->reads_materials()},
          .view = {now.out.view}};
}

void DeviceScene::choose_stages(Update& now, kernel::Shapes shapes) {
  PreparedScene& out = now.out;
  out.passes = plan_passes(now.scene.settings,
                           {.guides = now.options.denoising_guides,
                            .motion = now.options.motion_guide,
                            .steering = now.options.steers,
                            .shallow_guides = now.options.interactive && now.options.motion_guide,
                            .catcher_parts = now.options.catcher_parts,
                            .quarters = now.options.quarters},
                           now.needs->shadow_catchers, now.scene.bake);
  const FeatureSources sources = {.scene = now.scene,
                                  .materials = *now.materials,
                                  .objects = *now.needs,
                                  .passes = out.passes,
                                  .shapes = shapes,
                                  .has_voxels = now.has_voxels};
  out.features = choose_features(sources);
  now.weighs_as_cycles = must_weigh_as_cycles(sources);
}

void DeviceScene::offer_programs(Update& now) {
  now.steps.make(programs_, now.options.interprets
                                ? ShadingTier::Inputs()
                                : ShadingTier::Inputs::of(*now.materials, now.out.features));
}

void DeviceScene::load_kernels(Update& now) {
  choose_stages(now, now.instances->shapes);
  target_.device.load_kernels(
      now.out.features.stages(*target_.tracer),
      [&](const std::string& text) { now.steps.say(Phase::Compiling, text); }, now.steps.stop());
  offer_programs(now);
}

void DeviceScene::prepare_shading(Update& now) {
  Steps& steps = now.steps;
  const scene::Settings& settings = now.scene.settings;
  const Materials& materials = *now.materials;
  kernel::SceneView& view = now.out.view;
  view.code = materials.device_code;
  view.node_tables = materials.device_tables;
  view.sort_key_count = materials.linked.surface_topologies.size();
  view.material_flags = materials.all_flags;
  view.energy = *steps.make(energy_, materials.working_space);
  view.sobol = sobol_.as<kernel::SobolTable>();
  view.integrator = kernel_integrator(settings);
  view.camera = kernel_camera(now.scene.camera, settings, std::max(now.options.divider, 1U));
  view.camera.filter_offsets = *steps.make(filter_, {settings.filter, settings.filter_width});
  if (now.options.quarters) view.camera.quarter_reach = quarter_reach(settings);
  if (settings.jitter != scene::Jitter::None)
    view.camera.jitter = *steps.make(jitter_, {settings.jitter, settings.jitter_offset});
  shutter_.update(now.scene, now.options, now.out.features.timed_rays, view);

  const auto properties = steps.make(
      properties_, {now.instances, now.context.world_attributes, materials.linked.attributes});
  view.attribute_count = materials.linked.attributes.size();
  view.properties = properties->device_table;
  view.property_values = properties->device_values;
  now.textures = steps.make(textures_, {materials.linked.images, materials.only_cached_images(),
                                        now.context.images, now.context.texture_settings});
  view.images = now.textures->device_records;
  view.texture_cache = now.textures->cache;
  now.warn(now.textures->warnings);

  WaveFeatures& features = now.out.features;
  if (!features.is_full) return;
  const auto volumes = now.volumes = steps.make(
      volumes_,
      {now.instances, now.materials, now.scene.world.material, settings.volume_step_rate});
  features.overlapping_volumes = volumes->most_overlapping;
  now.warn(volumes->warnings);
  const bool bakes_shadows = bakes(now.scene.bake, scene::BakeType::Shadow);
  view.object_options = *steps.make(
      object_options_, {.instances = now.instances,
                        .materials = now.materials,
                        .volumes = volumes,
                        .light_groups = now.out.passes.light_groups,
                        .world_light_group = now.scene.world.light_group,
                        .added_catcher = bakes_shadows ? now.scene.bake.object : scene::kNoId});
  view.object_options.blurs_voxels = now.has_voxels && blurs_voxels(now.scene);
  view.object_options.hides_surfaces =
      bakes_shadows || now.needs->shadow_catchers || now.needs->shadow_linking;
}

void DeviceScene::prepare_lights(Update& now) {
  Steps& steps = now.steps;
  const scene::World& world = now.scene.world;
  const scene::Settings& settings = now.scene.settings;
  kernel::LightsView& view = now.out.view.lights;
  const uint32_t world_material = view.world_material =
      world.material == scene::kNoId ? Materials::kBlack
                                     : now.materials->indices.at(world.material);
  const Shared<shader::CompiledMaterial>& material = now.materials->compiled[world_material];
  uint32_t texture_width = 0;
  for (const auto& [id, width] : now.textures->widths) {
    if (std::ranges::count(material->resources.images, id) > 0)
      texture_width = std::max(texture_width, width);
  }
  const uint32_t map_width = world.map_resolution > 0 ? world.map_resolution : texture_width;
  now.out.view.texture_cache.world_spread =
      world.importance_sampling && map_width > 0 ? kernel::kTwoPi / float(map_width) : 1;
  const auto mapped =
      steps.make(world_, {.material = material,
                          .context = now.context.narrowed_to(material->resources.images),
                          .is_sampled = world.importance_sampling,
                          .resolution = world.map_resolution,
                          .texture_width = texture_width,
                          .view = {now.out.view},
                          .features = {now.out.features}});

  const auto lights = steps.make(
      lights_, {.objects = steps.make(emitters_, {now.instances, given_lamps_, now.materials}),
                .world_radiance = mapped->radiance,
                .world_estimate = average(abs(material->record.emission.radiance)),
                .world_visibility = world.visibility,
                .world_max_bounces = world.max_bounces,
                .world_casts_shadow = world.cast_shadow,
                .world_casts_caustics = world.shadow_caustics,
                .cycles_uses_tree = settings.light_tree,
                .needs_cycles_pdf = clamps(settings) || now.weighs_as_cycles});
  if (!lights->warning.empty()) now.warn({lights->warning});

  const bool sun_pierces_fog = std::ranges::any_of(now.scene.lights, [](const auto& entry) {
    return entry.second->type == scene::LightType::Sun && !entry.second->cast_shadow;
  });
  view = lights->view;
  view.instances = now.out.view.instances;
  view.is_fogged = smallest(material->record.fill.extinction) > 0 && !sun_pierces_fog;
  view.weighs_as_cycles = now.weighs_as_cycles;
  view.world_casts_caustics = world.shadow_caustics && world.importance_sampling;
  view.world_material = world_material;
  view.world_visibility = world.visibility;
  view.world_map = mapped->device_map;
}

void DeviceScene::probe_volumes(Update& now) {
  kernel::SceneView& view = now.out.view;
  if (!now.out.features.volumes || now.volumes->shaded.empty() || view.integrator.volume_steps != 0)
    return;
  std::vector<scene::Id> images;
  for (const ShadedVolume& volume : now.volumes->shaded)
    std::ranges::copy(volume.material->resources.images, std::back_inserter(images));
  view.majorants = *now.steps.make(
      majorants_, {.volumes = now.volumes->shaded,
                   .context = now.context.narrowed_to(images),
                   .cells = MajorantStore::cells_for(now.scene.settings, now.options.interactive),
                   .view = {view}});
}

PreparedScene DeviceScene::update(const scene::Scene& scene, const RenderOptions& options,
                                  Steps& steps) {
  scene::check_references(scene);
  keep_if_equal(given_meshes_, scene.meshes);
  keep_if_equal(given_materials_, scene.materials);
  keep_if_equal(given_lamps_, scene.lights);
  keep_if_equal(given_objects_, scene.objects);
  host_shading_.forget_other_images(scene.images);
  Update now = {.scene = scene,
                .options = options,
                .steps = steps,
                .context = {.version = scene.settings.blender_version,
                            .images = scene.images,
                            .texture_settings = TextureSettings::of(scene.settings),
                            .world_attributes = scene.world.attributes,
                            .camera = {kernel_camera(scene.camera, scene.settings, 1)}}};

  now.materials = steps.make(materials_, {given_materials_, now.context.version,
                                          steps.make(cached_images_, scene.images)});
  now.warn(now.materials->warnings);
  now.out.view.materials = now.materials->device_records;
  now.needs = steps.make(object_features_, given_objects_);
  prepare_geometry(now);

  // What is allocated last spills to the host first, and the BVH is read the most. So nothing but
  // the kernels goes beside it.
  std::future<Shared<kernel::TracerView>> pending_trees;
  if (casts_rays(scene.bake, *now.materials))
    pending_trees = steps.start(acceleration_, traced_scene(now));
  load_kernels(now);
  const Shared<kernel::TracerView> trees = pending_trees.valid() ? pending_trees.get() : nullptr;
  if (trees) now.out.view.tracer = *trees;

  AttributeNeeds needs =
      AttributeNeeds::of(now.materials->compiled, now.materials->linked.attributes);
  if (now.out.passes.layers[kernel::kUv] > 0) needs.of_every_mesh.push_back(kernel::kDefaultUv);
  auto pending_attributes =
      steps.start(attributes_, {now.instances, std::move(needs), now.context.version});
  prepare_shading(now);
  prepare_lights(now);
  const auto attributes = pending_attributes.get();
  now.out.view.meshes = attributes->device_meshes;
  now.out.view.attributes = attributes->device_table;
  if (!options.interactive && now.out.features.cutouts) {
    now.out.view.tracer =
        *steps.make(cutouts_, {trees, {now.materials, now.textures}, {traced_scene(now)}});
  }
  probe_volumes(now);
  now.out.view.bake = bake_.upload(scene, *now.instances);
  return std::move(now.out);
}

}  // namespace kiln
