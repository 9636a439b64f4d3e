#include "engine/compiler/nvrtc_search.h"

#include <algorithm>
#include <span>

#include "engine/base/host.h"
#include "engine/base/shared_folder.h"
#include "engine/base/system_names.h"
#include "engine/compiler/words.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr int kNewestMajor = 16;
constexpr int kOldestMajor = 12;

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
  for (const char* pattern : nvrtc_places().library_folders) {
    for (const fs::path& folder : expand(root, pattern)) {
      if (!is_folder(folder)) continue;
      for (int major = kNewestMajor; major >= kOldestMajor; --major) {
        const std::optional<fs::path> file = resolved_path(folder / nvrtc_file(major));
        if (file && std::ranges::count(libraries, *file) == 0) libraries.push_back(*file);
      }
    }
  }
}

// Relative folders are left out: no library is loaded for lying beside a scene.
Paths folders_in(const char* variable) {
  Paths folders;
  for (const std::string& folder :
       split(environment_variable(variable), system_names().list_separator)) {
    if (is_absolute_path(folder)) folders.emplace_back(folder);
  }
  return folders;
}

Paths usual_roots() {
  Paths roots;
  const auto add = [&](const Paths& more) { roots.insert(roots.end(), more.begin(), more.end()); };
  const auto add_all = [&](std::span<const NvrtcPlaces::Root> places) {
    for (const auto& [variable, pattern] : places) {
      for (const fs::path& start : variable != nullptr ? folders_in(variable) : Paths{"/"})
        add(expand(start, pattern));
    }
  };
  add_all(nvrtc_places().chosen_roots);
  for (const fs::path& folder : folders_in("PATH")) {
    if (const auto nvcc =
            resolved_path(folder / (std::string("nvcc") + system_names().program_suffix)))
      roots.push_back(nvcc->parent_path().parent_path());
    if (is_file(folder / system_names().python)) roots.push_back(folder / "..");
  }
  add_all(nvrtc_places().installed_roots);
  // Where `make` keeps the compiler that it downloads.
  add(expand(user_cache_folder(), "kiln-tools/nvrtc-*"));
  return roots;
}

}  // namespace

Paths find_nvrtc_libraries(const std::string& setting) {
  if (setting == "none") return {};
  const fs::path named = typed_path(setting);
  if (is_file(named)) return {resolved_path(named).value_or(named)};
  Paths libraries;
  for (const fs::path& root : setting.empty() ? usual_roots() : Paths{named}) {
    add_libraries_under(root, libraries);
  }
  return libraries;
}

}  // namespace kiln::compiler
