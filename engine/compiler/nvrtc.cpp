#include "engine/compiler/nvrtc.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/shared_folder.h"
#include "engine/base/system_names.h"
#include "engine/compiler/compile_process.h"
#include "engine/compiler/digest.h"
#include "engine/compiler/nvrtc_search.h"
#include "engine/compiler/words.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;

// Only PTX tells the patch level, in a comment: "Cuda compilation tools, release 13.0, V13.0.88".
std::string full_version(const Outcome& probe) {
  const std::string name = cuda_version_name(probe.cuda_version);
  const size_t start = probe.image.find(", V" + name);
  if (start == std::string::npos) return name;
  return probe.image.substr(start + 3, probe.image.find('\n', start) - start - 3);
}

Outcome probe(const fs::path& library, const Setup& setup, const std::stop_token& stop) {
  const FileStatus status = status_of(library).value_or(FileStatus());
  const std::string identity = library.string() + " " +
                               std::to_string(status.changed.time_since_epoch().count()) + " " +
                               std::to_string(status.bytes);
  const fs::path memo = setup.cache_folder / "compilers" / digest_of(identity);
  const bool cached = !setup.cache_folder.empty();
  if (cached) {
    if (auto known = decode_outcome(try_read_file(memo).value_or(""))) return *known;
  }

  const Job job{.library = library.string(),
                .entry = "probe.cu",
                .files = {{"probe.cu", "__global__ void probe() {}"}},
                .options = {},
                .ptx = true};
  Outcome outcome = run_compile_job(job, setup, stop);
  if (cached && outcome.failure.empty() && make_writable_folder(memo.parent_path())) {
    try {
      write_file(memo, encode(outcome));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a full disk costs one more probe.
    }
  }
  return outcome;
}

std::string why_none_found(const Setup& setup) {
  if (setup.nvrtc == "none") return "KILN_NVRTC turns the CUDA compiler off";
  if (setup.nvrtc.empty()) return "NVRTC, the CUDA compiler, was not found";
  return "there is no NVRTC (" + nvrtc_file(kOldestCuda / 1000) + " or later) at " + setup.nvrtc;
}

NvrtcChoice none(const Setup& setup, const std::vector<std::string>& unfit) {
  return {std::nullopt, unfit.empty() ? why_none_found(setup) : join(unfit, "; ")};
}

}  // namespace

bool Nvrtc::builds(int architecture) const {
  return std::ranges::count(architectures, architecture) > 0;
}

std::optional<CodeType> Nvrtc::code_for(const GpuTarget& target) const {
  for (const bool ptx : {false, true}) {
    for (auto newest = architectures.rbegin(); newest != architectures.rend(); ++newest) {
      const CodeType code{*newest, ptx};
      if (code.runs_on(target, cuda_version)) return code;
    }
  }
  return std::nullopt;
}

std::string Nvrtc::why_unfit(const GpuTarget& target) const {
  if (!problem.empty()) return problem;
  if (cuda_version > target.driver_version) {
    return "is version " + version + ", newer than the driver's CUDA " +
           cuda_version_name(target.driver_version);
  }
  return "is version " + version + ", which cannot build " + CodeType{target.architecture}.name();
}

Nvrtc inspect_nvrtc(const fs::path& library, const Setup& setup, const std::stop_token& stop) {
  const Outcome outcome = probe(library, setup, stop);
  Nvrtc nvrtc{.library = library,
              .version = full_version(outcome),
              .cuda_version = outcome.cuda_version,
              .architectures = {},
              .problem = {}};
  if (!outcome.failure.empty()) {
    nvrtc.problem = "does not work: " + outcome.failure;
  } else if (nvrtc.cuda_version < kOldestCuda) {
    nvrtc.problem =
        "is version " + nvrtc.version + ", older than " + cuda_version_name(kOldestCuda);
  } else {
    std::ranges::copy_if(outcome.architectures, std::back_inserter(nvrtc.architectures),
                         [](int architecture) { return architecture >= kOldestArchitecture; });
  }
  return nvrtc;
}

NvrtcChoice choose_nvrtc(const Setup& setup, const GpuTarget& target, const std::stop_token& stop) {
  std::optional<Nvrtc> makes_ptx;
  std::vector<std::string> unfit;
  for (const fs::path& library : find_nvrtc_libraries(setup.nvrtc)) {
    Nvrtc nvrtc = inspect_nvrtc(library, setup, stop);
    const std::optional<CodeType> code = nvrtc.code_for(target);
    if (code && !code->ptx) return {std::move(nvrtc), ""};
    if (!code) unfit.push_back("NVRTC at " + library.string() + " " + nvrtc.why_unfit(target));
    if (code && !makes_ptx) makes_ptx = std::move(nvrtc);
  }
  return makes_ptx ? NvrtcChoice{makes_ptx, ""} : none(setup, unfit);
}

NvrtcChoice choose_nvrtc(const Setup& setup, const std::vector<CodeType>& wanted) {
  std::optional<Nvrtc> works;
  std::vector<std::string> unfit;
  for (const fs::path& library : find_nvrtc_libraries(setup.nvrtc)) {
    Nvrtc nvrtc = inspect_nvrtc(library, setup);
    const auto is_built = [&](const CodeType& code) { return nvrtc.builds(code.architecture); };
    if (!nvrtc.problem.empty()) {
      unfit.push_back("NVRTC at " + library.string() + " " + nvrtc.problem);
    } else if (std::ranges::all_of(wanted, is_built)) {
      return {std::move(nvrtc), ""};
    } else if (!works) {
      works = std::move(nvrtc);
    }
  }
  return works ? NvrtcChoice{works, ""} : none(setup, unfit);
}

std::string how_to_get_nvrtc(int driver_version) {
  const std::string package =
      driver_version >= 13000 ? "nvidia-cuda-nvrtc" : "nvidia-cuda-nvrtc-cu12";
  return "Install NVRTC with `pip install " + package +
         "` or with the CUDA toolkit, or set KILN_NVRTC to the folder that has it.";
}

}  // namespace kiln::compiler
