#pragma once

#include <string>

namespace kiln {

// Of the letters of ASCII alone, whatever the host's locale.
inline std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return text;
}

}  // namespace kiln
