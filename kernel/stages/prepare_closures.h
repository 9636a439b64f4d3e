#pragma once

#include "kernel/closure/closures.h"
#include "kernel/film/planes.h"
#include "kernel/stages/stage.h"

namespace kiln::kernel {

// Lets a program write its AOVs, if this is the first solid thing that the camera sees.
KERNEL_FN void offer_aovs(const FilmView& film, uint32_t pixel, uint32_t flags,
                          Closures& closures) {
  if (film.aov_count == 0 || (flags & (kSeesFilm | kDescribed | kTwin | kFromBelow)) != kSeesFilm)
    return;
  closures.film = &film;
  closures.film_place = place_in_tile(film, pixel);
}

// What only the programs of shade_surface_full need to know.
KERNEL_FN void prepare_closures(const Launch& launch, uint32_t item, Closures& closures) {
  const RaySource source = load(launch.queues.paths.source + item);
  offer_aovs(launch.film, source.pixel, source.flags, closures);
}

}  // namespace kiln::kernel
