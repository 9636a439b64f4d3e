#pragma once

#include <filesystem>
#include <string>

#include "engine/base/descriptor.h"

namespace kiln {

// An empty file, for a library that reads and writes only by name. It is in memory where the system
// has such files, and otherwise in the temporary folder. While it lives, no other has its path.
class ScratchFile {
 public:
  ScratchFile();  // Throws an Error of kind File.
  ~ScratchFile() { discard(); }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;

  const std::string& path() const { return path_; }
  // Gives up its contents, so that nothing is left if the process is killed.
  void discard() const;

 private:
  Descriptor file_;
  std::string path_;
};

}  // namespace kiln
