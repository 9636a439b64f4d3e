#pragma once

// Owen-scrambled Sobol points, padded by shuffling: Burley, "Practical Hash-based Owen
// Scrambling", 2020. A point depends on seed, pixel, sample and dimension alone.
//
// For blue noise, the pixels of a block of 8x8 share one scrambling, and each shifts the digits of
// its points so that they fall between its neighbours'. Ahmed and Wonka, "Screen-Space Blue-Noise
// Diffusion of Monte Carlo Sampling Error via Hierarchical Ordering of Pixels", 2020, deal out a
// fixed number of points instead. Shifts also hold wherever adaptive sampling stops.

#include "kernel/base/packing.h"
#include "kernel/data/settings.h"
#include "kernel/data/tables.h"

namespace kiln::kernel {

// Lets each bit depend on those below it only. The constants are Vegdahl's, from "Building a
// Better LK Hash", 2021.
KERNEL_FN uint32_t scramble_upwards(uint32_t bits, uint32_t seed) {
  bits ^= bits * 0x3D20ADEAU;
  bits = (bits + seed) * (seed >> 16 | 1);
  bits ^= bits * 0x05526C56U;
  return bits ^ bits * 0x53A22864U;
}

// Each use takes four dimensions that are stratified together.
enum class SampleUse : uint32_t { Camera, Light, Scatter, Medium };

class Sampler {
 public:
  KERNEL_FN Sampler(const SobolTable* table, const NoiseSource& noise, uint32_t pixel,
                    uint32_t sample)
      : table_(table),
        seed_(mix_bits(mix_bits(seed_at(noise, pixel) + (sample >> 16) * kGolden) ^
                       (noise.is_blue != 0 ? pixel & ~kWithinBlock : pixel))),
        digits_(reverse_bits(sample) >> 16) {
    if (noise.is_blue != 0) digits_ |= (1 + place_in_block(pixel, seed_)) << 16;
  }

  // `vertex` is any number that differs between the vertices of a path.
  KERNEL_FN float4 draw(SampleUse use, uint32_t vertex) const {
    const uint32_t key = mix_bits(seed_ + (vertex * 4 + uint32_t(use)) * kGolden);
    const uint32_t shift = digits_ >> 16;
    uint32_t index = shuffled(key);
    // A shuffle of the pixel's own keeps neighbours from pairing their vertices' points alike.
    if (shift != 0) index ^= (index ^ shuffled(mix_bits(key + (shift << 8)))) % kShuffledAlone;
    const SobolTable::Digits low = load(&table_->bytes[0][index & 255]);
    const SobolTable::Digits high = load(&table_->bytes[1][index >> 8]);
    const SobolTable::Digits own = load(&table_->shifts[shift]);
    const uint32_t xy = low.xy ^ high.xy ^ own.xy;
    const uint32_t zw = low.zw ^ high.zw ^ own.zw;
    return {scrambled(xy & 0xFFFF, key + 1), scrambled(xy >> 16, key + 2),
            scrambled(zw & 0xFFFF, key + 3), scrambled(zw >> 16, key + 4)};
  }

 private:
  static constexpr uint32_t kGolden = 0x9E3779B9U;
  static constexpr uint32_t kWithinBlock = 0x70007;
  static constexpr uint32_t kWithinCell = 0x30003;
  static constexpr uint32_t kShuffledAlone = 16;  // The noise is blue at multiples of this.

  // Cells of 4x4 pixels take the next seed together, which keeps most of their blue noise.
  static KERNEL_FN uint32_t seed_at(const NoiseSource& noise, uint32_t pixel) {
    const bool is_next =
        noise.share_of_next != 0 && mix_bits(pixel | kWithinCell) >> 16 < noise.share_of_next;
    return is_next ? noise.next_seed : noise.seed;
  }

  // Along a Z curve whose halves are swapped at random, so that no pattern repeats.
  static KERNEL_FN uint32_t place_in_block(uint32_t pixel, uint32_t seed) {
    const auto spread = [](uint32_t at) { return (at >> 2 & 1) | (at & 2) << 1 | (at & 1) << 4; };
    const uint32_t coarsest_first = spread(pixel) | spread(pixel >> 16) << 1;
    return reverse_bits(scramble_upwards(coarsest_first, seed)) >> 26;
  }

  KERNEL_FN uint32_t shuffled(uint32_t key) const {
    return reverse_bits(scramble_upwards(digits_, key)) >> 16;
  }

  static KERNEL_FN float scrambled(uint32_t digits, uint32_t key) {
    return unit_float(reverse_bits(scramble_upwards(digits, mix_bits(key))));
  }

  const SobolTable* table_;
  uint32_t seed_;
  uint32_t digits_;  // The sample's number in reverse, and above it the number of its shift.
};

}  // namespace kiln::kernel
