#include "engine/compiler/source.h"

#include "engine/compiler/digest.h"

namespace kiln::compiler {

KernelSource::KernelSource(std::span<const EmbeddedFile> files) {
  for (const EmbeddedFile& file : files) files_.emplace(file.path, file.text);
  std::string digests;
  for (const auto& [path, text] : files_) digests += digest_of(path) + digest_of(text);
  digest_ = digest_of(digests);
}

}  // namespace kiln::compiler
