#include "engine/tables/tables.h"

#include <array>
#include <bit>
#include <cstdint>

namespace kiln {
namespace {

constexpr int kDigits = 16;
using Columns = std::array<uint32_t, kDigits>;

// The columns of one Sobol dimension, most significant digit lowest. `inner` holds the inner
// coefficients of its primitive polynomial, and `first` its initial direction numbers.
constexpr Columns sobol_columns(uint32_t inner, std::initializer_list<uint32_t> first) {
  const auto degree = static_cast<int>(first.size());
  Columns numbers = {};
  Columns columns = {};
  for (int i = 0; i < kDigits; ++i) {
    if (i < degree || degree == 0) {
      numbers[i] = degree == 0 ? 1 : first.begin()[i];
    } else {
      numbers[i] = numbers[i - degree] ^ numbers[i - degree] << degree;
      for (int k = 1; k < degree; ++k)
        numbers[i] ^= (inner >> (degree - 1 - k) & 1) * (numbers[i - k] << k);
    }
    for (int digit = 0; digit <= i; ++digit) columns[i] |= (numbers[i] >> (i - digit) & 1) << digit;
  }
  return columns;
}

// The digits that each bit of a pixel's place flips in the four dimensions, most significant digit
// lowest. A greedy search chose each row for the least variance of the mean of 2, 4, ... 64 pixels
// with 4 to 1,024 samples each, for integrands with edges, and mostly in the first two dimensions.
constexpr std::array<std::array<uint32_t, 4>, 6> kBlueNoiseShifts = {{
    {0x3835, 0x9C6F, 0x80F5, 0xDB76},
    {0xEFEC, 0x1AB7, 0xA904, 0xEA7F},
    {0xBB40, 0x479B, 0x9331, 0x090C},
    {0xF906, 0x6019, 0x6469, 0x385B},
    {0xA300, 0x3245, 0xD4D1, 0xCEAA},
    {0x01D7, 0x5F0D, 0xD826, 0xA2F6},
}};

constexpr kernel::SobolTable make_sobol_table() {
  // Joe and Kuo, "Constructing Sobol sequences with better two-dimensional projections", 2008.
  const std::array<Columns, 4> dimensions = {sobol_columns(0, {}), sobol_columns(0, {1}),
                                             sobol_columns(1, {1, 3}), sobol_columns(1, {1, 3, 1})};
  kernel::SobolTable table = {};
  for (int column = 0; column < kDigits; ++column) {
    for (uint32_t byte = 0; byte < 256; ++byte) {
      if ((byte >> column % 8 & 1) == 0) continue;
      table.bytes[column / 8][byte].xy ^= dimensions[0][column] | dimensions[1][column] << 16;
      table.bytes[column / 8][byte].zw ^= dimensions[2][column] | dimensions[3][column] << 16;
    }
  }
  for (uint32_t place = 0; place < 1U << kBlueNoiseShifts.size(); ++place) {
    for (size_t bit = 0; bit < kBlueNoiseShifts.size(); ++bit) {
      if ((place >> bit & 1) == 0) continue;
      const auto [x, y, z, w] = kBlueNoiseShifts[bit];
      table.shifts[1 + place].xy ^= x | y << 16;
      table.shifts[1 + place].zw ^= z | w << 16;
    }
  }
  return table;
}

}  // namespace

const kernel::EnergyTables& energy_tables() {
  static constexpr kernel::EnergyTables kTables =
      std::bit_cast<kernel::EnergyTables>(std::to_array<float>({
#include "energy_tables.inc"
      }));
  return kTables;
}

const kernel::SobolTable& sobol_table() {
  static constexpr kernel::SobolTable kTable = make_sobol_table();
  return kTable;
}

}  // namespace kiln
