#pragma once

#include "kernel/data/tables.h"

namespace kiln::kernel {

void fill_spectra(SpectralTables& tables);

}  // namespace kiln::kernel
