#pragma once

// Owen-scrambled Sobol points, padded by shuffling: Burley, "Practical Hash-based Owen
// Scrambling", 2020. A point depends on seed, pixel, sample and dimension alone.

#include "kernel/base/packing.h"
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

struct Sampler {
  const SobolTable* table;
  uint32_t seed;
  uint32_t reversed_index;

  KERNEL_FN Sampler(const SobolTable* sobol, uint32_t scene_seed, uint32_t pixel, uint32_t sample)
      : table(sobol),
        seed(mix_bits(mix_bits(scene_seed + (sample >> 16) * 0x9E3779B9U) ^ pixel)),
        reversed_index(reverse_bits(sample) >> 16) {}

  // `vertex` is any number that differs between the vertices of a path.
  KERNEL_FN float4 draw(SampleUse use, uint32_t vertex) const {
    const uint32_t key = mix_bits(seed + (vertex * 4 + uint32_t(use)) * 0x9E3779B9U);
    const uint32_t index = reverse_bits(scramble_upwards(reversed_index, key)) >> 16;
    const SobolTable::Digits low = load(&table->bytes[0][index & 255]);
    const SobolTable::Digits high = load(&table->bytes[1][index >> 8]);
    const uint32_t xy = low.xy ^ high.xy;
    const uint32_t zw = low.zw ^ high.zw;
    return {scrambled(xy & 0xFFFF, key + 1), scrambled(xy >> 16, key + 2),
            scrambled(zw & 0xFFFF, key + 3), scrambled(zw >> 16, key + 4)};
  }

 private:
  static KERNEL_FN float scrambled(uint32_t digits, uint32_t key) {
    return unit_float(reverse_bits(scramble_upwards(digits, mix_bits(key))));
  }
};

}  // namespace kiln::kernel
