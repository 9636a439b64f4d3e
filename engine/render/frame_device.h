#pragma once

#include "engine/render/device_scene.h"
#include "engine/render/film_buffer.h"

namespace kiln {

// A device, and all that it holds in order to render.
struct FrameDevice {
  explicit FrameDevice(Device& opened)
      : device(opened), scene(opened), wavefront(opened), film(opened, Memory::Working) {}

  Device& device;
  DeviceScene scene;
  Wavefront wavefront;
  FilmBuffer film;
};

}  // namespace kiln
