#pragma once

#include "kernel/data/path.h"
#include "kernel/film/planes.h"

namespace kiln::kernel {

// The film, if a program is to write its AOVs: on the first solid thing that the camera sees.
KERNEL_FN const FilmView* film_for_aovs(const FilmView& film, uint32_t flags) {
  const bool is_first = (flags & (kSeesFilm | kDescribed | kCatcherPass | kFromBelow)) == kSeesFilm;
  return film.aov_count > 0 && is_first ? &film : nullptr;
}

}  // namespace kiln::kernel
