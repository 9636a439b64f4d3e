#pragma once

#include "engine/scene/scene.h"

struct kiln_scene {
  kiln::scene::Scene contents;
};
