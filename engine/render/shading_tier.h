#pragma once

#include "engine/device/device.h"
#include "engine/shader/link.h"

namespace kiln {

// Offers the device generated code for the scene's materials, as KILN_SHADING allows: "auto" swaps
// it in when it is ready, "generated" waits for it, and "interpreted" makes none.
void choose_shading_tier(Device& device, const shader::LinkedMaterials& materials, bool full,
                         const std::stop_token& stop);

}  // namespace kiln
