#pragma once

#include "engine/scene/scene.h"
#include "engine/schedule/frame_device.h"
#include "engine/schedule/options.h"
#include "engine/schedule/report.h"

namespace kiln {

// Samples every tile of a scene that is on the devices, and fills in the statistics of that.
void render_frame(const scene::Scene& scene, const RenderOptions& options,
                  std::span<FrameDevice* const> devices, RenderListener& listener,
                  RenderStatistics& statistics, const std::stop_token& stop);

}  // namespace kiln
