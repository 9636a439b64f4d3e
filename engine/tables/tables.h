#pragma once

#include "kernel/data/tables.h"

namespace kiln {

// Integrated from the kernels' own lobes when Kiln is built.
const kernel::EnergyTables& energy_tables();

const kernel::SobolTable& sobol_table();

}  // namespace kiln
