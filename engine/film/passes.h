#pragma once

// Which planes a render's passes need, and how each pass is made of them.

#include <array>
#include <string>
#include <vector>

#include "engine/scene/items.h"
#include "kernel/data/film.h"

namespace kiln {

struct PassPixels {
  std::string_view name;
  uint32_t channels;
  std::span<const float> values;  // Interleaved, scene linear, premultiplied, bottom row first.
  bool requested = true;          // Otherwise only the denoiser wants it.
};

struct PassPlan {
  struct Pass {
    std::string name;
    kernel::Resolve recipe;
    bool requested = true;  // Otherwise only the denoiser wants it.
    bool is_catcher_part = false;
  };

  std::vector<Pass> passes;  // Combined comes first.
  std::array<uint32_t, kernel::kPlaneCount> layers = {};
  std::vector<kernel::AovKey> aovs;
  std::vector<std::string> light_groups;
  bool is_adaptive = false;
  bool lists_pixels = false;       // Some may need no samples.
  kernel::FilmView settings = {};  // All but the tile and the pointers.

  // Whether only the full variant writes some plane.
  bool needs_full_variant() const;
};

// The names of the passes that denoisers read.
constexpr std::string_view kAlbedoPass = "Denoising Albedo";
constexpr std::string_view kNormalPass = "Denoising Normal";
constexpr std::string_view kMotionPass = "Denoising Motion";

// Parts of Combined, which only the denoiser gets. A host's pass may have the same name.
constexpr std::string_view kQuartersPart = "Denoised Quarters";  // Its alpha is its weight.
constexpr std::string_view kUncaughtPart = "Denoising Uncaught";
constexpr std::string_view kShadowsPart = "Denoising Shadows";
constexpr std::string_view kBackdropPart = "Denoising Backdrop";  // Only with an opaque film.

struct DenoiserNeeds {
  bool guides = false;
  bool motion = false;
  bool steering = false;
  bool shallow_guides = false;
  bool catcher_parts = false;
  bool quarters = false;
};

// Throws Error when Settings::passes is malformed.
PassPlan plan_passes(const scene::Settings& settings, DenoiserNeeds needs, bool has_shadow_catchers,
                     const scene::Bake& bake = {});

}  // namespace kiln
