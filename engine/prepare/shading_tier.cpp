#include "engine/prepare/shading_tier.h"

#include "engine/base/host.h"
#include "engine/shader/source.h"

namespace kiln {
namespace {

using kernel::ShadingVariant;
using kernel::Stage;

enum class ShadingMode { Auto, Generated, Interpreted };

ShadingMode shading_mode() {
  return ShadingMode(environment_choice("KILN_SHADING", {"auto", "generated", "interpreted"}));
}

}  // namespace

ShadingTier::Inputs ShadingTier::Inputs::of(const Materials& materials,
                                            const WaveFeatures& features) {
  Inputs in;
  if (shading_mode() == ShadingMode::Interpreted) return in;
  const shader::LinkedMaterials& linked = materials.linked;
  const auto add = [&](bool needed, Stage stage, uint32_t program) {
    const uint32_t topology = linked.topology_of(program);
    if (needed) in.stages[stage].try_emplace(topology, linked.topologies[topology]);
  };
  for (size_t index = 0; index < linked.materials.size(); ++index) {
    const kernel::Material& material = linked.materials[index];
    if (features.plain_surfaces &&
        materials.compiled[index]->surface.variant == ShadingVariant::Plain)
      add(true, features.shade_plain_surfaces(), material.programs.surface);
    else
      add(features.other_surfaces, features.shade_other_surfaces(), material.programs.surface);
    add(features.transparent_shadows, Stage::shade_shadow, material.programs.shadow);
    add(features.varying_emitters, Stage::shade_emitter, material.programs.emission);
    add(features.volume_programs, Stage::track_volumes, material.volume_program);
  }
  return in;
}

bool ShadingTier::make(const Inputs& in, const std::stop_token& stop) const {
  GeneratedPrograms programs;
  for (const auto& [stage, topologies] : in.stages) {
    const ShadingVariant variant =
        stage == Stage::shade_surface_full ? ShadingVariant::Full : ShadingVariant::Usual;
    for (const auto& [number, shape] : topologies)
      programs[stage][number] = shader::generate_source(shape, variant);
  }
  device.offer_programs(programs);
  if (shading_mode() == ShadingMode::Generated) device.wait_for_programs(stop);
  return !programs.empty();
}

}  // namespace kiln
