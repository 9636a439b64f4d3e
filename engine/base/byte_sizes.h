#pragma once

// Sizes for people. As in nvidia-smi and Slurm, each unit is 1,024 of the one before.

#include <cstdint>
#include <string>

namespace kiln {

std::string size_text(uint64_t bytes);  // Rounded up, such as "12 MB".

// Reads "8G", "1.5 GB", "512MiB" or "0". `what` is the option or variable, for the Error.
uint64_t parse_size(const std::string& text, const std::string& what);

}  // namespace kiln
