#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/compiler/nvrtc.h"

namespace kiln::compiler {

// A list of architectures as it was typed, made definite.
class Selection {
 public:
  // No text means `native` where there is a GPU, and `all` elsewhere. Throws Error.
  explicit Selection(std::string_view text);

  std::vector<CodeType> wanted() const;

  // What that compiler is to build. Of `all`, what it cannot is left out and named in `note`.
  // Throws Error, with what it can build, for anything else that it cannot.
  std::vector<CodeType> built_by(const Nvrtc& nvrtc, std::string& note) const;

 private:
  ArchitectureRequest request_;
};

std::string names_of(const std::vector<CodeType>& codes);  // "sm_86, sm_90".

}  // namespace kiln::compiler
