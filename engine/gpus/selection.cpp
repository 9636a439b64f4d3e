#include "engine/gpus/selection.h"

#include <algorithm>
#include <set>

#include "engine/base/error.h"
#include "engine/compiler/words.h"
#include "engine/gpus/gpu_detection.h"

namespace kiln::compiler {

Selection::Selection(std::string_view text) : request_(parse_architectures(text)) {
  const bool is_default = request_.named.empty() && !request_.native && !request_.all;
  if (!request_.native && !is_default) return;
  const DetectedGpus detected = detect_gpus();
  const size_t named = request_.named.size();
  for (const DetectedGpu& gpu : detected.gpus) {
    const int architecture = gpu.target.architecture;
    if (architecture >= kOldestArchitecture) request_.named.push_back({architecture});
  }
  if (request_.named.size() > named) return;
  if (!is_default) {
    throw Error(ErrorKind::Device,
                "The architecture 'native' needs a GPU of " + CodeType{kOldestArchitecture}.name() +
                    " or later; name one instead, such as 86. " + detected.why_none);
  }
  request_.all = true;
}

std::vector<CodeType> Selection::wanted() const {
  std::set<CodeType> codes(request_.named.begin(), request_.named.end());
  if (request_.all) std::ranges::copy(release_code_types(), std::inserter(codes, codes.end()));
  return {codes.begin(), codes.end()};
}

std::vector<CodeType> Selection::built_by(const Nvrtc& nvrtc, std::string& note) const {
  std::vector<CodeType> built;
  std::vector<CodeType> left_out;
  std::vector<CodeType> refused;
  for (const CodeType& code : wanted()) {
    const bool is_named = std::ranges::count(request_.named, code) > 0;
    (nvrtc.builds(code.architecture) ? built : is_named ? refused : left_out).push_back(code);
  }
  const std::string cannot = "NVRTC " + nvrtc.version + " cannot build Kiln for ";
  if (!refused.empty()) {
    std::vector<CodeType> offered;
    for (const int architecture : nvrtc.architectures) offered.push_back({architecture});
    throw Error(ErrorKind::InvalidArgument,
                cannot + names_of(refused) + ". It can for " + names_of(offered) + ".");
  }
  note =
      left_out.empty() ? "" : cannot + names_of(left_out) + ", which 'all' therefore leaves out.";
  return built;
}

std::string names_of(const std::vector<CodeType>& codes) {
  std::vector<std::string> names;
  for (const CodeType& code : codes) names.push_back(code.name());
  return join(names, ", ");
}

}  // namespace kiln::compiler
