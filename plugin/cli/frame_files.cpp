#include "plugin/cli/frame_files.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/paths.h"
#include "plugin/cli/picture_file.h"

namespace kiln::cli {
namespace {

// A name, around its last run of some characters.
struct Split {
  std::string before, run, after;
};

std::optional<Split> split_at_last(const std::string& name, const char* characters) {
  const size_t last = name.find_last_of(characters);
  if (last == std::string::npos) return std::nullopt;
  const size_t first = name.find_last_not_of(characters, last) + 1;
  return Split{name.substr(0, first), name.substr(first, last + 1 - first), name.substr(last + 1)};
}

std::optional<Split> split_at_number(const std::filesystem::path& file) {
  constexpr size_t kMostDigits = 9;
  std::optional<Split> split = split_at_last(file.filename().string(), "0123456789");
  return split && split->run.size() <= kMostDigits ? split : std::nullopt;
}

// As in Blender, a pattern needs no extension.
bool fits(const std::filesystem::path& file, const Split& pattern) {
  const std::optional<Split> name = split_at_number(file);
  return name && name->before == pattern.before &&
         (name->after == pattern.after || name->after == pattern.after + file.extension().string());
}

std::vector<std::filesystem::path> files_of(const std::filesystem::path& given) {
  const std::optional<Split> pattern = split_at_last(given.filename().string(), "#");
  const bool is_whole_folder = is_folder(given);
  if (!is_whole_folder && (!pattern || is_file(given))) return {given};
  std::vector<std::filesystem::path> files =
      list_folder(is_whole_folder ? given : absolute_path(given).parent_path());
  std::erase_if(files, [&](const std::filesystem::path& file) {
    return !has_extension(file, ".exr") ||
           !(is_whole_folder ? split_at_number(file).has_value() : fits(file, *pattern));
  });
  if (files.empty())
    throw Error(ErrorKind::File, "There are no numbered OpenEXR files in " + given.string());
  return files;
}

}  // namespace

std::vector<FrameFiles> find_frames(const std::vector<std::string>& given) {
  std::map<std::pair<std::string, std::string>, FrameFiles> sequences;
  for (const std::string& text : given) {
    for (const std::filesystem::path& file : files_of(typed_path(text))) {
      const std::optional<Split> name = split_at_number(file);
      if (!name) {
        throw Error(ErrorKind::File,
                    file.string() +
                        (is_file(file) ? " has no frame number in its name" : " does not exist"));
      }
      FrameFiles& sequence = sequences[{name->before, name->after}];
      sequence.pattern = name->before + std::string(name->run.size(), '#') + name->after;
      const auto [known, is_new] = sequence.by_number.emplace(std::stoll(name->run), file);
      if (!is_new && !is_same_file(known->second, file)) {
        throw Error(ErrorKind::File, known->second.string() + " and " + file.string() +
                                         " are both frame " + std::to_string(known->first));
      }
    }
  }
  const auto all = std::views::values(sequences);
  return {all.begin(), all.end()};
}

}  // namespace kiln::cli
