#pragma once

#include "engine/film/film_buffer.h"
#include "engine/schedule/wavefront.h"

namespace kiln {

// All that rendering knows of a scene that is on a device.
struct PreparedScene {
  kernel::SceneView view = {};
  WaveFeatures features;
  PassPlan passes;
  std::vector<std::string> warnings;
};

// A device, and all that it holds in order to render.
struct FrameDevice {
  FrameDevice(Device& opened, std::unique_ptr<Tracer> its_tracer)
      : device(opened),
        tracer(std::move(its_tracer)),
        texture_cache(opened),
        wavefront(opened, *tracer, texture_cache),
        film(opened, Memory::Working) {}

  Device& device;
  std::unique_ptr<Tracer> tracer;
  PreparedScene scene;
  TextureCache texture_cache;
  Wavefront wavefront;
  FilmBuffer film;
};

}  // namespace kiln
