#include "engine/base/install.h"

#include <cstdint>
#include <string>

#include "engine/base/error.h"
#include "engine/base/files.h"

namespace kiln {
namespace {

// /proc/self/exe would name the loader when that started us, and dladdr() gives a path that is
// relative to a working folder which may have changed since.
std::filesystem::path file_of_this_code() {
  const auto address = reinterpret_cast<uintptr_t>(&file_of_this_code);
  const std::string maps = read_file("/proc/self/maps");
  for (size_t start = 0, end = 0; (end = maps.find('\n', start)) != std::string::npos;
       start = end + 1) {
    const std::string line = maps.substr(start, end - start);
    const uintptr_t low = std::stoull(line, nullptr, 16);
    const uintptr_t high = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
    const size_t path = line.find('/');
    if (low <= address && address < high && path != std::string::npos) return line.substr(path);
  }
  throw Error(ErrorKind::Internal, "Cannot find where Kiln is installed");
}

}  // namespace

const std::filesystem::path& install_root() {
  static const auto& root =
      *new std::filesystem::path(file_of_this_code().parent_path().parent_path());
  return root;
}

std::filesystem::path kiln_program() { return install_root() / "bin" / "kiln"; }

std::filesystem::path support_folder() { return install_root() / "lib" / "kiln"; }

}  // namespace kiln
