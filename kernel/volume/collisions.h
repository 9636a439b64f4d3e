#pragma once

// Null collisions (Novak et al., "Monte Carlo Methods for Volumetric Light Transport Simulation",
// 2018): the places at which a ray looks at a textured medium. Their weights keep the result
// unbiased where a majorant is too low, which then only adds noise.

#include "kernel/closure/phase.h"
#include "kernel/volume/majorants.h"

namespace kiln::kernel {

// Collisions are a Poisson process, and they alone may dim the ray. Where they are rare, evenly
// spaced looks add to them, which gather emission and scattering with far less noise.
struct Look {
  enum class Kind : uint32_t { Collision, Even, Mark };

  Kind kind;
  float collision_rate;
  float rate;     // Of collisions and even looks together.
  float control;  // The part of the extinction that has dimmed the ray already.
  float densest;  // A medium that is denser counts as this dense.
};

class Collisions {
 public:
  struct Segment {
    float length;
    bool only_dims;  // As for a shadow, whose collisions need only stand for what varies.
    float steady;    // The most extinction of the constant media around, unless it only dims.
    float even_looks;
    float mark;  // A distance to look at too; negative for none.
  };

  KERNEL_FN void begin(const Segment& segment, float first_collision, float first_even) {
    segment_ = segment;
    distance_ = 0;
    looks_ = moves_ = 0;
    to_collision_ = -logf(1 - first_collision);
    to_even_ = first_even;
  }

  KERNEL_FN float distance() const { return distance_; }
  KERNEL_FN bool gave_up() const { return moves_ == kMostMoves; }

  // Moves to the next look, unless the segment ends first. `control_depth` grows by the optical
  // depth that is taken for certain on the way.
  template <typename MajorantAt>
  KERNEL_FN bool advance(const MajorantAt& majorant_at, uint32_t& noise, Look& look,
                         float& control_depth) {
    KERNEL_NO_UNROLL
    while (distance_ < segment_.length && moves_ < kMostMoves) {
      ++moves_;
      const Majorant here = majorant_at(distance_);
      // An endless ray that is past the grid has missed the way out of its volume.
      if (here.exit == kLargest && segment_.length == kLargest) return false;
      const float even_rate = set_rates(here, look);
      const float stop = min(here.exit, segment_.length);
      const float by_collision = way_for(to_collision_, look.collision_rate);
      const float by_even = way_for(to_even_, even_rate);
      const float by_mark = segment_.mark < 0 ? kLargest : max(segment_.mark - distance_, 0.0f);
      const float to_look = min(min(by_collision, by_even), by_mark);
      const bool looks = to_look < stop - distance_;
      const float way = looks ? to_look : stop - distance_;
      to_collision_ = max(to_collision_ - way * look.collision_rate, 0.0f);
      to_even_ = max(to_even_ - way * even_rate, 0.0f);
      control_depth += way * look.control;
      distance_ = looks ? distance_ + way : stop;
      if (control_depth > kOpaque) return false;
      if (!looks) continue;

      ++looks_;
      if (to_look == by_mark) {
        look.kind = Look::Kind::Mark;
        segment_.mark = -1;
      } else if (to_look == by_even) {
        look.kind = Look::Kind::Even;
        to_even_ = 1;
      } else {
        look.kind = Look::Kind::Collision;
        to_collision_ = -logf(1 - next_random(noise));
      }
      return true;
    }
    return false;
  }

  static KERNEL_FN float next_random(uint32_t& noise) {
    return unit_float(mix_bits(noise += 0x9E3779B9U));
  }

 private:
  static constexpr uint32_t kMostMoves = 1 << 14;
  static constexpr float kOpaque = 90;  // Its transmittance is below the smallest float.
  // Beside the edge of a medium as dense as a solid, a ray would take null collisions without end.
  // So after many looks, a cell is no deeper than this.
  static constexpr uint32_t kPatience = 256;
  static constexpr float kDeepestCell = 64;

  static KERNEL_FN float way_for(float depth, float rate) {
    return rate > 0 ? depth / rate : kLargest;
  }

  // Returns the rate of the even looks.
  KERNEL_FN float set_rates(const Majorant& here, Look& look) const {
    const bool is_capped = looks_ >= kPatience && here.most > kDeepestCell * here.cells;
    const float most = is_capped ? kDeepestCell * here.cells : here.most;
    look.densest = is_capped ? most + segment_.steady : kLargest;
    look.control = segment_.only_dims && !is_capped ? here.least : 0;
    look.rate = look.collision_rate = most - look.control + here.floor + segment_.steady;
    if (segment_.only_dims) return 0;
    if (segment_.length < kLargest && here.most + here.glow + segment_.steady > 0) {
      const float looks = segment_.even_looks * (here.glow > 0 ? 2 : 1);
      look.rate = max(look.rate, looks / segment_.length);
    }
    look.rate = max(look.rate, here.glow * segment_.even_looks);
    return look.rate - look.collision_rate;
  }

  Segment segment_ = {};
  float distance_ = 0;
  float to_collision_ = 0, to_even_ = 0;  // In units of their mean spacings.
  uint32_t looks_ = 0, moves_ = 0;
};

// The share of a ray's light that goes on. It is negative where the majorant is too low.
KERNEL_FN float3 null_share(float3 extinction, const Look& look) {
  return splat(1) - (extinction - splat(look.control)) / look.collision_rate;
}

}  // namespace kiln::kernel
