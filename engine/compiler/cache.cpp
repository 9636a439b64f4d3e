#include "engine/compiler/cache.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/shared_folder.h"
#include "engine/compiler/digest.h"
#include "engine/compiler/words.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;

constexpr uintmax_t kLogLimitBytes = 256 << 10;
constexpr size_t kEntriesCompared = 16;

struct Entry {
  fs::path path;
  std::string stage;
  std::chrono::system_clock::time_point last_used;
  uintmax_t bytes;
};

// A file of the user's is never dropped, while one that a killed process left half written is.
bool is_entry(const std::vector<std::string>& name) {
  if (name.size() == 2) return name[0].starts_with("kiln-") && name[1] == "partial";
  return name.size() == 4 && name[2].size() == kDigestLength &&
         (name[3] == "cubin" || name[3] == "ptx");
}

// Newest first.
std::vector<Entry> list_entries(const fs::path& folder) {
  std::vector<Entry> entries;
  for (const fs::path& path : list_folder(folder)) {
    const std::vector<std::string> parts = split(path.filename().string(), ".");
    if (!is_entry(parts)) continue;
    if (const std::optional<FileStatus> status = status_of(path))
      entries.push_back({path, parts[0], status->changed, status->bytes});
  }
  std::ranges::sort(entries, std::greater(), &Entry::last_used);
  return entries;
}

std::string universal_time() {
  using namespace std::chrono;
  const auto now = floor<seconds>(system_clock::now());
  const year_month_day date(floor<days>(now));
  const hh_mm_ss time(now - floor<days>(now));
  char text[64];
  std::snprintf(text, sizeof text, "%d-%02u-%02uT%02d:%02d:%02dZ", int(date.year()),
                unsigned(date.month()), unsigned(date.day()), int(time.hours().count()),
                int(time.minutes().count()), int(time.seconds().count()));
  return text;
}

std::vector<std::string> differences(const Recipe& cached, const Recipe& wanted) {
  std::vector<std::string> found;
  if (cached.code != wanted.code) {
    found.push_back("the cached one is for " + cached.code.name());
  }
  if (cached.source_digest != wanted.source_digest) found.emplace_back("the kernel source changed");
  if (cached.compiler != wanted.compiler) {
    found.push_back("the compiler changed from " + cached.compiler + " to " + wanted.compiler);
  }
  if (cached.threads != wanted.threads || cached.max_registers != wanted.max_registers) {
    found.emplace_back("the block size or register cap changed");
  }
  if (cached.extra_options != wanted.extra_options) {
    found.emplace_back("the compiler options changed");
  }
  return found;
}

}  // namespace

fs::path KernelCache::path_of(const Recipe& recipe) const {
  return folder_ / (recipe.stage + "." + recipe.code.name() + "." + recipe.digest() +
                    (recipe.code.ptx ? ".ptx" : ".cubin"));
}

std::optional<CompiledKernel> KernelCache::find(const Recipe& recipe) const {
  const fs::path path = path_of(recipe);
  std::optional<CompiledKernel> kernel = read_kernel(path);
  if (!kernel || kernel->recipe.digest() != recipe.digest()) return std::nullopt;
  touch_file(path);
  return kernel;
}

std::string KernelCache::why_missing(const Recipe& recipe) const {
  if (!is_writable()) return "the cache " + folder_.string() + " cannot be written";
  if (status_of(path_of(recipe))) return "the cached one is damaged";

  std::vector<std::string> fewest;
  size_t compared = 0;
  for (const Entry& entry : list_entries(folder_)) {
    if (entry.stage != recipe.stage) continue;
    if (++compared > kEntriesCompared) break;
    const std::optional<CompiledKernel> cached = read_kernel(entry.path);
    if (!cached) continue;
    std::vector<std::string> found = differences(cached->recipe, recipe);
    if (fewest.empty() || found.size() < fewest.size()) fewest = std::move(found);
  }
  return fewest.empty() ? "this is the first use" : join(fewest, " and ");
}

void KernelCache::store(const CompiledKernel& kernel) const {
  if (!is_writable()) return;
  try {
    write_file(path_of(kernel.recipe), encode(kernel));
  } catch (const Error& error) {
    log(kernel.recipe.stage + " is not cached. " + error.what());
    return;
  }
  uint64_t kept_bytes = 0;
  for (const Entry& entry : list_entries(folder_)) {
    kept_bytes += entry.bytes;
    if (kept_bytes > limit_bytes_) remove_file(entry.path);
  }
}

void KernelCache::log(const std::string& line) const {
  std::fprintf(stderr, "Kiln: %s\n", line.c_str());
  if (!is_writable()) return;
  const fs::path file = folder_ / "compile.log";
  if (status_of(file).value_or(FileStatus()).bytes > kLogLimitBytes)
    rename_file(file, folder_ / "compile.old.log");
  try {
    append_to_file(file, universal_time() + " " + line + "\n");
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the line was printed too.
  }
}

uint64_t KernelCache::used_bytes() const {
  uint64_t bytes = 0;
  for (const Entry& entry : list_entries(folder_)) bytes += entry.bytes;
  return bytes;
}

bool KernelCache::is_writable() const { return make_writable_folder(folder_); }

}  // namespace kiln::compiler
