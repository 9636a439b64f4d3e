#pragma once

#include <array>
#include <memory>
#include <optional>

#include "kernel/data/tables.h"

namespace kiln {

// Integrated from the kernels' own lobes when Kiln is built.
const kernel::EnergyTables& energy_tables();

// The same, with the spectra in the RGB space of this matrix from XYZ. Without one it is Rec. 709.
std::unique_ptr<kernel::EnergyTables> energy_tables_in(
    const std::optional<std::array<float, 9>>& from_xyz);

const kernel::SobolTable& sobol_table();

}  // namespace kiln
