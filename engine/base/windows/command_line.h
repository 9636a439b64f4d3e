#pragma once

// What a new process is told. Windows takes each as one text.

#include <string>
#include <vector>

namespace kiln::windows {

// The C runtime splits it into exactly these words again.
std::wstring command_line(const std::vector<std::string>& words);

// This process's variables, with each "NAME=value" over them.
std::wstring environment_block(const std::vector<std::string>& changes);

}  // namespace kiln::windows
