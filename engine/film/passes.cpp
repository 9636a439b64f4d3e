#include "engine/film/passes.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "engine/base/error.h"
#include "engine/base/name_hash.h"
#include "engine/scene/bake.h"

namespace kiln {
namespace {

using kernel::Formula;
using enum kernel::Plane;

constexpr size_t kMaxPasses = 512;
constexpr uint32_t kMaxMatteLayers = 8;

struct PassType {
  Formula formula;
  kernel::Plane plane;
  uint32_t channels;
  bool is_light = false;  // Exposure scales it.
  uint32_t first_channel = 0;
  kernel::Plane divisor = kCombined;
  kernel::Plane addend = kCombined;
  uint32_t shown_channels = 0;
  bool is_catcher_part = false;  // Of a picture that has a catcher's shadows in it.
};

PassType light_over(kernel::Plane plane, kernel::Plane color) {
  return {.formula = Formula::OverColor,
          .plane = plane,
          .channels = 3,
          .is_light = true,
          .divisor = color};
}

PassType light(Formula formula, kernel::Plane plane, uint32_t channels = 3) {
  return {.formula = formula, .plane = plane, .channels = channels, .is_light = true};
}

PassType one_channel(Formula formula, kernel::Plane plane, uint32_t channel) {
  return {.formula = formula, .plane = plane, .channels = 1, .first_channel = channel};
}

PassType catcher_part(PassType type) {
  type.is_catcher_part = true;
  return type;
}

bool is_run_of_planes(kernel::Plane plane) {
  return std::ranges::count(
             std::array{kLightGroups, kAovs, kObjectMattes, kMaterialMattes, kAssetMattes}, plane) >
         0;
}

// docs/passes.md describes them.
const std::map<std::string, PassType, std::less<>>& pass_types() {
  static const std::map<std::string, PassType, std::less<>> kTypes = {
      {"combined", light(Formula::Picture, kCombined, 4)},
      {"depth", one_channel(Formula::Depth, kPlace, 3)},
      {"position", {Formula::AsStored, kPlace, 3}},
      {"object_index", {Formula::AsStored, kIndices, 1}},
      {"material_index", one_channel(Formula::AsStored, kIndices, 1)},
      {"mist", {Formula::Mist, kClearness, 1}},
      {"normal", {Formula::Mean, kSurfaceNormal, 3}},
      {"uv", {Formula::Mean, kUv, 3}},
      {"vector",
       {.formula = Formula::OverWeight, .plane = kMotion, .channels = 4, .divisor = kClearness}},
      {"diffuse_color", {Formula::Mean, kDiffuseColor, 3}},
      {"glossy_color", {Formula::Mean, kGlossyColor, 3}},
      {"transmission_color", {Formula::Mean, kTransmissionColor, 3}},
      {"diffuse_direct", light_over(kDiffuseDirect, kDiffuseColor)},
      {"diffuse_indirect", light_over(kDiffuseIndirect, kDiffuseColor)},
      {"glossy_direct", light_over(kGlossyDirect, kGlossyColor)},
      {"glossy_indirect", light_over(kGlossyIndirect, kGlossyColor)},
      {"transmission_direct", light_over(kTransmissionDirect, kTransmissionColor)},
      {"transmission_indirect", light_over(kTransmissionIndirect, kTransmissionColor)},
      {"volume_direct", light(Formula::Mean, kVolumeDirect)},
      {"volume_indirect", light(Formula::Mean, kVolumeIndirect)},
      {"emission", light(Formula::Mean, kEmission)},
      {"environment", light(Formula::Mean, kEnvironment)},
      {"ambient_occlusion", {Formula::Mean, kOcclusion, 3}},
      {"shadow_catcher", {Formula::Shadows, kCombined, 3}},
      {"sample_count", {Formula::Samples, kCombined, 1}},
      {"render_time", {Formula::AsStored, kRays, 1}},
      {"denoising_albedo", {Formula::Mean, kGuideAlbedo, 3}},
      {"denoising_normal", {Formula::InCamera, kGuideNormal, 3}},
      {"denoising_depth", one_channel(Formula::Mean, kGuideNormal, 3)},
      {"denoising_specular_albedo", {Formula::Mean, kGuideSpecular, 3}},
      {"denoising_roughness", one_channel(Formula::Mean, kGuideSpecular, 3)},
      {"denoising_motion", {Formula::AsStored, kFirstMotion, 3}},
      {"denoising_uncaught", catcher_part(light(Formula::Picture, kCombined, 4))},
      {"denoising_shadows", catcher_part({Formula::Shadows, kCombined, 3})},
      {"denoised_quarters", {Formula::Quarters, kQuarters, 4}},
      {"denoising_backward_motion", {Formula::Mean, kBackwardMotion, 3}},
      {"denoising_specular_motion", {Formula::Mean, kSpecularMotion, 3}},
      {"light_group", light(Formula::Mean, kLightGroups)},
      {"aov_color", {Formula::Mean, kAovs, 4}},
      {"aov_value", {Formula::Mean, kAovs, 1}},
      {"cryptomatte_object", {Formula::Matte, kObjectMattes, 4}},
      {"cryptomatte_material", {Formula::Matte, kMaterialMattes, 4}},
      {"cryptomatte_asset", {Formula::Matte, kAssetMattes, 4}}};
  return kTypes;
}

PassType baked_lobe(const scene::Bake& bake, kernel::Plane color, kernel::Plane direct) {
  const auto has = [&](uint32_t contribution) { return (bake.contributions & contribution) != 0; };
  if (!has(scene::kDirect | scene::kIndirect)) return {Formula::Baked, color, 4};
  const auto indirect = kernel::Plane(direct + 1);
  PassType type = light(Formula::Baked, has(scene::kDirect) ? direct : indirect, 4);
  if (has(scene::kDirect) && has(scene::kIndirect)) type.addend = indirect;
  if (!has(scene::kColor)) type.divisor = color;
  return type;
}

// What the pass Combined holds.
PassType first_pass(const scene::Bake& bake) {
  using enum scene::BakeType;
  switch (is_baking(bake) ? bake.type : Combined) {
    case Combined: break;
    case AmbientOcclusion: return {Formula::BakedValue, kOcclusion, 4};
    case Shadow: return {Formula::Shadows, kCombined, 4};
    case Position: return {Formula::BakedValue, kMeanPosition, 4};
    case Normal: return {Formula::BakedValue, kSurfaceNormal, 4};
    case Uv: return {Formula::BakedValue, kUv, 4};
    case Roughness: return {Formula::BakedValue, kRoughness, 4};
    case Emission: return light(Formula::BakedValue, kEmission, 4);
    case Environment: return light(Formula::BakedValue, kEnvironment, 4);
    case Diffuse: return baked_lobe(bake, kDiffuseColor, kDiffuseDirect);
    case Glossy: return baked_lobe(bake, kGlossyColor, kGlossyDirect);
    case Transmission: return baked_lobe(bake, kTransmissionColor, kTransmissionDirect);
  }
  return pass_types().at("combined");
}

[[noreturn]] void refuse(const std::string& why) {
  throw Error(ErrorKind::InvalidArgument, "The list of passes is wrong: " + why);
}

PassType shown_pass(const std::string& name) {
  const auto found = pass_types().find(name);
  if (found == pass_types().end() || is_run_of_planes(found->second.plane) ||
      found->second.plane == kRays || found->second.plane == kQuarters ||
      found->second.is_catcher_part)
    throw Error(ErrorKind::InvalidArgument,
                "Settings: a pass of the type \"" + name + "\" cannot be shown");
  PassType type = found->second;
  // As in Cycles, the light of a kind of surface or of volumes has the picture's alpha.
  if (type.plane >= kDiffuseDirect && type.plane <= kVolumeIndirect) {
    type.formula = Formula::Baked;
  } else if (type.formula != Formula::Picture) {
    type.shown_channels = std::min(type.channels, 3U);
  }
  type.channels = 4;
  return type;
}

class Planner {
 public:
  Planner(const scene::Settings& settings, const scene::Bake& bake) : exposure_(settings.exposure) {
    add(settings.shown_pass.empty() || is_baking(bake) ? first_pass(bake)
                                                       : shown_pass(settings.shown_pass),
        "Combined", "");
  }

  void add_all(const std::string& text) try {
    const nlohmann::json list = nlohmann::json::parse(text);
    if (!list.is_array()) refuse("it is no JSON array");
    if (list.size() > kMaxPasses) refuse("it has more than " + std::to_string(kMaxPasses));
    for (const nlohmann::json& pass : list) {
      const std::string name = pass.at("name").get<std::string>();
      if (has(name)) refuse("two are named \"" + name + "\"");
      add(pass.at("type").get<std::string>(), name, pass.value("source", name));
    }
  } catch (const nlohmann::json::exception& error) {
    refuse(error.what());
  }

  void add_guide(const std::string& type, std::string_view name) {
    if (has(std::string(name))) return;
    add(type, std::string(name), "");
    plan.passes.back().requested = false;
    Formula& formula = plan.passes.back().recipe.formula;
    if (formula == Formula::InCamera) formula = Formula::Mean;  // The denoiser gets world normals.
  }

  void add_part(const PassType& type, std::string_view name) {
    add(type, std::string(name), "");
    plan.passes.back().requested = false;
  }

  bool has_shadow_catcher_pass() const {
    return std::ranges::any_of(plan.passes, [](const PassPlan::Pass& pass) {
      return pass.recipe.formula == Formula::Shadows && !pass.is_catcher_part;
    });
  }

  PassPlan plan;

 private:
  bool has(const std::string& name) const {
    return std::ranges::count(plan.passes, name, &PassPlan::Pass::name) > 0;
  }

  void add(const std::string& type_name, const std::string& name, const std::string& source) {
    const auto found = pass_types().find(type_name);
    if (found == pass_types().end()) refuse("there is no type \"" + type_name + "\"");
    add(found->second, name, source);
  }

  void add(const PassType& type, const std::string& name, const std::string& source) {
    kernel::Resolve recipe = {};
    recipe.formula = type.formula;
    recipe.plane = type.plane;
    recipe.other = type.divisor;
    recipe.addend = type.addend;
    recipe.first_channel = type.first_channel;
    recipe.channels = type.channels;
    recipe.shown_channels = type.shown_channels;
    recipe.scale = type.is_light ? exposure_ : 1;

    plan.layers[kCombined] = plan.layers[type.divisor] = plan.layers[type.addend] = 1;
    uint32_t& layers = plan.layers[type.plane];
    if (!is_run_of_planes(type.plane)) {
      layers = 1;
    } else {
      (type.formula == Formula::Matte ? recipe.other : recipe.layer) = layers++;
    }
    if (type.plane == kLightGroups) plan.light_groups.push_back(source);
    if (type.plane == kAovs) plan.aovs.push_back({name_hash(source), type.channels > 1});
    if (type.formula == Formula::Matte && layers > kMaxMatteLayers)
      refuse("a Cryptomatte has more than " + std::to_string(kMaxMatteLayers) + " layers");
    plan.passes.push_back(
        {.name = name, .recipe = recipe, .is_catcher_part = type.is_catcher_part});
  }

  float exposure_;
};

// Without the Shadow Catcher pass, the shadows go into the picture's alpha.
void catch_shadows(PassPlan& plan, bool in_picture, bool transparent_film) {
  plan.layers[kUncaught] = plan.layers[kUnshadowed] = 1;
  if (!in_picture) return;
  const kernel::Plane behind = transparent_film ? kUnshadowed : kEnvironment;
  plan.layers[behind] = 1;
  // The quarters lack the backdrop, so a host could blend them only with the uncaught part.
  const bool quarters_fit =
      transparent_film || std::ranges::any_of(plan.passes, &PassPlan::Pass::is_catcher_part);
  for (PassPlan::Pass& pass : plan.passes) {
    if (pass.recipe.formula == Formula::Picture && !pass.is_catcher_part)
      pass.recipe.other = behind;
    if (pass.recipe.formula == Formula::Quarters && !quarters_fit) pass.recipe.scale = 0;
  }
}

// Tells a host that the picture is to be denoised as a whole.
void blacken_stored_shadows(PassPlan& plan) {
  for (PassPlan::Pass& pass : plan.passes) {
    if (pass.recipe.formula != Formula::Shadows || !pass.is_catcher_part) continue;
    pass.recipe.formula = Formula::Mean;
    pass.recipe.scale = 0;
  }
}

// The shadows' noise would be in the alpha, or on a backdrop that the guides know nothing of.
void add_catcher_parts(Planner& planner, bool transparent_film) {
  planner.add_part(pass_types().at("denoising_uncaught"), kUncaughtPart);
  planner.add_part(pass_types().at("denoising_shadows"), kShadowsPart);
  if (!transparent_film) planner.add_part(pass_types().at("environment"), kBackdropPart);
}

}  // namespace

bool PassPlan::needs_full_variant() const {
  auto others = layers;
  for (const kernel::Plane written_by_all :
       {kCombined, kOtherHalf, kSteering, kQuarters, kGuideAlbedo, kGuideNormal, kGuideSpecular,
        kPlace, kIndices, kFirstMotion})
    others[written_by_all] = 0;
  return std::ranges::any_of(others, [](uint32_t count) { return count > 0; });
}

PassPlan plan_passes(const scene::Settings& settings, DenoiserNeeds needs, bool has_shadow_catchers,
                     const scene::Bake& bake) {
  Planner planner(settings, bake);
  if (!settings.passes.empty()) planner.add_all(settings.passes);
  if (needs.guides || needs.steering || needs.quarters) {
    planner.add_guide("denoising_albedo", kAlbedoPass);
    planner.add_guide("denoising_normal", kNormalPass);
  }
  if (needs.motion) planner.add_guide("denoising_motion", kMotionPass);
  PassPlan& plan = planner.plan;
  // A bake of anything but the picture or its shadows takes a catcher as any other object.
  const bool shows_picture = plan.passes[0].recipe.formula == Formula::Picture;
  const bool shows_catchers = !is_baking(bake) || shows_picture;
  if ((has_shadow_catchers && shows_catchers) || bakes(bake, scene::BakeType::Shadow))
    catch_shadows(plan, !planner.has_shadow_catcher_pass(), settings.transparent_film);
  if (!shows_picture || plan.passes[0].recipe.other == kCombined) {
    blacken_stored_shadows(plan);
  } else if (needs.catcher_parts) {
    add_catcher_parts(planner, settings.transparent_film);
  }
  auto& layers = plan.layers;
  const bool has_quarters = needs.quarters && shows_picture && !is_baking(bake);
  if (has_quarters) planner.add_part(pass_types().at("denoised_quarters"), kQuartersPart);
  layers[kQuarters] = has_quarters ? kernel::kQuarterLayerCount : 0U;
  layers[kGuideAlbedo] |= layers[kGuideNormal] | layers[kGuideSpecular] | layers[kBackwardMotion] |
                          layers[kSpecularMotion];
  plan.is_adaptive = settings.adaptive_threshold > 0;
  plan.lists_pixels = plan.is_adaptive || is_baking(bake);
  layers[kOtherHalf] = plan.is_adaptive ? 1 : 0;
  layers[kSteering] = plan.is_adaptive && needs.steering ? 1 : 0;
  const uint32_t matte_layers =
      std::max({layers[kObjectMattes], layers[kMaterialMattes], layers[kAssetMattes]});
  for (const kernel::Plane mattes : {kObjectMattes, kMaterialMattes, kAssetMattes}) {
    if (layers[mattes] > 0) layers[mattes] = matte_layers;
  }

  kernel::FilmView& film = plan.settings;
  film.first_sample = settings.sample_offset;
  film.matte_slots = 2 * matte_layers;
  film.aov_count = plan.aovs.size();
  film.has_surface_passes =
      matte_layers + film.aov_count > 0 || std::any_of(&layers[kPlace], &layers[kDiffuseDirect],
                                                       [](uint32_t count) { return count > 0; });
  film.has_shallow_guides = needs.shallow_guides;
  film.alpha_threshold = settings.pass_alpha_threshold;
  film.mist_start = settings.mist_start;
  film.inverse_mist_depth = kernel::safe_divide(1, settings.mist_depth);
  film.mist_falloff = settings.mist_falloff;
  return std::move(plan);
}

}  // namespace kiln
