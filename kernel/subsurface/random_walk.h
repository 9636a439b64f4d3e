#pragma once

// A walk through the medium under a surface. One colour channel leads all of it, either blindly or
// drawn back to the surface (Meng, Hanika and Dachsbacher, "Improving the Dwivedi Sampling Scheme",
// 2016). The six ways are weighed over the whole walk, which bounds its weight.

#include "kernel/closure/phase.h"
#include "kernel/data/path.h"
#include "kernel/subsurface/albedo_fit.h"

namespace kiln::kernel {

class RandomWalk {
 public:
  // Both limits are Cycles', and show in the picture.
  static constexpr uint32_t kMaxSteps = 256;
  static constexpr uint32_t kAnisotropicSteps = 10;

  KERNEL_FN void begin(const SubsurfaceEvent& event, float3 entry, float3 throughput, float2 random,
                       uint32_t seed) {
    direction = entry;
    normal_ = event.normal;
    anisotropy_ = event.anisotropy;
    noise_ = seed;
    steps_ = 0;
    extinction_ = splat(1) / max(event.radius, splat(1e-16f));
    float3 albedo;
    if (event.method == BssrdfMethod::VanDeHulst || anisotropy_ < 0) {
      albedo = each(event.albedo, [&](float c) { return van_de_hulst_albedo(c, anisotropy_); });
    } else {
      albedo = fitted_albedo(event.albedo, anisotropy_);
      extinction_ = extinction_ / (1 - anisotropy_);
    }
    // Like Cycles, it walks dark channels as if they were lighter, and darkens the result.
    albedo_ = min(max(albedo, splat(0.2f)), splat(0.999999f));
    kept_ = safe_divide(throughput, event.albedo) * saturate(albedo * 5);
    blind_ = guided_ = splat(1);
    const float3 worth = abs(throughput) / max(sum(abs(throughput)), 1e-30f);
    channel_probabilities_ = worth;
    channel_ = pick_channel(worth, random.x);
    is_guided_ = random.y < kGuidedShare;
    stretch_ = splat(1);
    set_guide();
  }

  // How far to look for the surface along `direction`.
  KERNEL_FN float free_path() {
    const float stretch = is_guided_ ? component(stretch_, channel_) : 1.0f;
    return -logf(1 - next_random()) / (component(extinction_, channel_) * stretch);
  }

  // The path's throughput, if the surface came after `distance`.
  KERNEL_FN float3 leave(float distance) {
    travel(distance);
    return weight();
  }

  // Scatters after `distance`. Returns whether the walk goes on.
  KERNEL_FN bool scatter(float distance) {
    travel(distance);
    blind_ *= extinction_;
    guided_ *= extinction_ * stretch_;
    kept_ *= albedo_;
    if (++steps_ == kAnisotropicSteps) become_isotropic();
    turn();
    const float scale = 1 / component(is_guided_ ? guided_ : blind_, channel_);
    blind_ *= scale;
    guided_ *= scale;

    const float survival = min(largest(abs(weight())) * 20, 1.0f);
    kept_ = kept_ / survival;
    return steps_ < kMaxSteps && next_random() < survival;
  }

  float3 direction;

 private:
  static constexpr float kGuidedShare = 0.75f;

  KERNEL_FN float next_random() { return unit_float(mix_bits(noise_ += 0x9E3779B9U)); }

  KERNEL_FN float3 weight() const {
    return kept_ * blind_ *
           safe_divide(1, dot(channel_probabilities_, mix(blind_, guided_, kGuidedShare)));
  }

  KERNEL_FN void travel(float distance) {
    blind_ *= exp(extinction_ * -distance);
    guided_ *= exp(extinction_ * stretch_ * -distance);
  }

  // After many bounces, a thinner medium without anisotropy looks the same.
  KERNEL_FN void become_isotropic() {
    const float3 share = splat(1) - albedo_ * anisotropy_;
    extinction_ *= share;
    albedo_ = albedo_ * (1 - anisotropy_) / share;
    anisotropy_ = 0;
    set_guide();
  }

  // The diffusion length in mean free paths, as fitted by d'Eon and Krivanek, "Zero-Variance Theory
  // for Efficient Subsurface Scattering", 2020.
  KERNEL_FN void set_guide() {
    length_ = each(albedo_, [](float albedo) {
      const float power = 2.44294f - 0.0215813f * albedo + 0.578637f / albedo;
      return max(inverse_sqrt(max(1 - powf(albedo, power), 1e-6f)), 1.05f);
    });
  }

  KERNEL_FN void turn() {
    const float2 random = {next_random(), next_random()};
    if (fabsf(anisotropy_) > 0.01f) {
      direction = around(direction, sample_henyey_greenstein(anisotropy_, random.x), random.y);
      return;
    }
    const float3 span =
        each(length_, [](float length) { return logf((length + 1) / (length - 1)); });
    const float length = component(length_, channel_);
    const float cosine = is_guided_
                             ? length - (length + 1) * expf(-random.x * component(span, channel_))
                             : 2 * random.x - 1;
    direction = around(normal_, cosine, random.y);
    stretch_ = splat(1) - splat(cosine) / length_;
    guided_ *= splat(2) / ((length_ - splat(cosine)) * span);
  }

  float3 normal_, extinction_, albedo_, length_;
  float3 stretch_;         // Of the extinction, for guided steps in this direction.
  float3 kept_;            // What absorption has left.
  float3 blind_, guided_;  // The densities of the walk so far, with one common factor.
  float3 channel_probabilities_;
  float anisotropy_;
  int channel_;
  bool is_guided_;
  uint32_t noise_, steps_;
};

}  // namespace kiln::kernel
