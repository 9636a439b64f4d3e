#include "engine/compiler/architecture.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "engine/base/error.h"
#include "engine/compiler/words.h"

namespace kiln::compiler {
namespace {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  const bool found = text.ends_with(suffix);
  if (found) text.remove_suffix(suffix.size());
  return found;
}

void add_named(const std::string& word, std::set<CodeType>& named) {
  std::string_view rest = word;
  const bool also_ptx = take_suffix(rest, "+ptx");
  take_suffix(rest, "-real");
  bool only_ptx = take_suffix(rest, "-virtual");
  only_ptx |= take_prefix(rest, "compute");
  take_prefix(rest, "sm");
  if (!take_prefix(rest, "_")) take_prefix(rest, "-");
  // The kernels use no instruction that only sm_90a or sm_100f has.
  if (!take_suffix(rest, "a")) take_suffix(rest, "f");

  std::string digits(rest);
  if (digits.size() >= 3 && digits[digits.size() - 2] == '.') digits.erase(digits.size() - 2, 1);
  if (digits.size() < 2 || digits.size() > 3 ||
      digits.find_first_not_of("0123456789") != std::string::npos || std::stoi(digits) < 20) {
    throw Error(ErrorKind::InvalidArgument,
                "'" + word + "' is no CUDA architecture; write native, all, or a list such as " +
                    "86, 8.9 or sm_120");
  }
  named.insert({std::stoi(digits), only_ptx});
  if (also_ptx) named.insert({std::stoi(digits), true});
}

}  // namespace

std::string CodeType::name() const {
  return (ptx ? "compute_" : "sm_") + std::to_string(architecture);
}

// The rules are those of NVIDIA's CUDA Compatibility guide.
bool CodeType::runs_on(const GpuTarget& target, int cuda_version) const {
  if (architecture > target.architecture) return false;
  if (ptx) return cuda_version <= target.driver_version;
  return architecture / 10 == target.architecture / 10 &&
         cuda_version / 1000 <= target.driver_version / 1000;
}

std::vector<CodeType> release_code_types() {
  return {{75}, {kOldestArchitecture, true}, {80}, {86}, {89}, {90}, {100}, {120}};
}

ArchitectureRequest parse_architectures(std::string_view text) {
  ArchitectureRequest request;
  std::set<CodeType> named;
  for (std::string word : split(text, " \t\r\n,;\"'")) {
    for (char& letter : word) letter = char(std::tolower(static_cast<unsigned char>(letter)));
    if (word == "native") {
      request.native = true;
    } else if (word == "all") {
      request.all = true;
    } else {
      add_named(word, named);
    }
  }
  request.named.assign(named.begin(), named.end());
  return request;
}

std::string cuda_version_name(int cuda_version) {
  return std::to_string(cuda_version / 1000) + "." + std::to_string(cuda_version % 1000 / 10);
}

}  // namespace kiln::compiler
