#pragma once

#include "engine/render/device_scene.h"
#include "engine/render/film_buffer.h"
#include "engine/render/options.h"

namespace kiln {

// The tiles of a region, each at most `size` on a side and all about alike.
std::vector<scene::Rect> split_into_tiles(const scene::Rect& region, uint32_t size);

// Samples every tile of a scene that is on the device, and fills in the statistics of that.
void render_frame(const scene::Scene& scene, const RenderOptions& options,
                  const DeviceScene& uploaded, Device& device, Wavefront& wavefront,
                  FilmBuffer& film, RenderListener& listener, RenderStatistics& statistics,
                  const std::stop_token& stop);

}  // namespace kiln
