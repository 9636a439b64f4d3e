#include "engine/compiler/nvrtc_search.h"

#include <algorithm>
#include <span>

#include "engine/base/host.h"
#include "engine/base/shared_folder.h"
#include "engine/compiler/words.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// Where a toolkit, conda, Debian and pip put the library, seen from their root folder.
constexpr const char* kLibraryFolders[] = {
    ".",
    "lib64",
    "lib",
    "targets/*/lib",
    "lib/x86_64-linux-gnu",
    "lib/aarch64-linux-gnu",
    "nvidia/cu*/lib",
    "lib/python3*/site-packages/nvidia/cu*/lib",
    "lib/python3*/dist-packages/nvidia/cu*/lib",
};
constexpr const char* kRootVariables[] = {"CUDA_HOME",   "CUDA_PATH",       "CONDA_PREFIX",
                                          "VIRTUAL_ENV", "LD_LIBRARY_PATH", "PYTHONPATH"};
constexpr const char* kSystemRoots[] = {
    "usr/local/cuda", "usr/local/cuda-*", "opt/cuda", "usr/local", "usr", "opt/conda"};
// Blender is often started from a desktop, without the variables of a shell.
constexpr const char* kHomeRoots[] = {".local",    "miniforge*", "miniconda*",
                                      "anaconda*", "micromamba", ".pyenv/versions/*"};
constexpr int kNewestSoname = 16;
constexpr int kOldestSoname = 12;

// What exists of `root / pattern`, where a part may end in a star. Later versions come first.
Paths expand(const fs::path& root, const char* pattern) {
  Paths found = {root};
  for (const std::string& part : split(pattern, "/")) {
    Paths deeper;
    for (const fs::path& folder : found) {
      if (!part.ends_with('*')) {
        deeper.push_back(folder / part);
        continue;
      }
      Paths entries = list_folder(folder);
      std::ranges::sort(entries, std::greater());
      std::ranges::copy_if(entries, std::back_inserter(deeper), [&](const fs::path& entry) {
        return entry.filename().string().starts_with(part.substr(0, part.size() - 1));
      });
    }
    found = std::move(deeper);
  }
  return found;
}

void add_libraries_under(const fs::path& root, Paths& libraries) {
  for (const char* pattern : kLibraryFolders) {
    for (const fs::path& folder : expand(root, pattern)) {
      for (int soname = kNewestSoname; soname >= kOldestSoname; --soname) {
        std::error_code missing;
        fs::path file = fs::canonical(folder / ("libnvrtc.so." + std::to_string(soname)), missing);
        if (!missing && std::ranges::count(libraries, file) == 0) libraries.push_back(file);
      }
    }
  }
}

// Relative folders are left out: no library is loaded for lying beside a scene.
Paths folders_in(const char* variable) {
  Paths folders;
  for (const std::string& folder : split(environment_variable(variable), ":")) {
    if (folder.starts_with('/')) folders.emplace_back(folder);
  }
  return folders;
}

Paths usual_roots() {
  Paths roots;
  const auto add = [&](const Paths& more) { roots.insert(roots.end(), more.begin(), more.end()); };
  for (const char* variable : kRootVariables) add(folders_in(variable));
  for (const fs::path& folder : folders_in("PATH")) {
    std::error_code missing;
    const fs::path nvcc = fs::canonical(folder / "nvcc", missing);
    if (!missing) roots.push_back(nvcc.parent_path().parent_path());
    if (fs::exists(folder / "python3", missing)) roots.push_back(folder / "..");
  }
  for (const char* pattern : kSystemRoots) add(expand("/", pattern));
  for (const fs::path& home : folders_in("HOME")) {
    for (const char* pattern : kHomeRoots) add(expand(home, pattern));
  }
  // Where `make` keeps the compiler that it downloads.
  add(expand(user_cache_folder(), "kiln-tools/nvrtc-*"));
  return roots;
}

}  // namespace

Paths find_nvrtc_libraries(const std::string& setting) {
  if (setting == "none") return {};
  std::error_code missing;
  const fs::path named = typed_path(setting);
  if (fs::is_regular_file(named, missing)) return {fs::canonical(named)};
  Paths libraries;
  for (const fs::path& root : setting.empty() ? usual_roots() : Paths{named}) {
    add_libraries_under(root, libraries);
  }
  return libraries;
}

}  // namespace kiln::compiler
