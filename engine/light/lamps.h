#pragma once

#include <optional>

#include "engine/scene/items.h"
#include "kernel/data/geometry.h"
#include "kernel/data/lights.h"

namespace kiln::light {

// A placed lamp as an emitter of constant radiance. Nothing when it gives no light.
std::optional<kernel::Emitter> lamp_emitter(const scene::Light& light,
                                            const kernel::Instance& instance, uint32_t visibility);

}  // namespace kiln::light
