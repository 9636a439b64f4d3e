#include "engine/diagnostics/doctor.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/shared_folder.h"
#include "engine/base/system_names.h"
#include "engine/compiler/kernel_store.h"
#include "engine/compiler/nvrtc.h"
#include "engine/compiler/nvrtc_search.h"
#include "engine/compiler/shipped.h"
#include "engine/compiler/words.h"
#include "engine/diagnostics/table.h"
#include "engine/gpus/selection.h"

namespace kiln::compiler {
namespace {

using Rows = std::vector<TableRow>;

void add_driver(const DetectedGpus& detected, Rows& rows) {
  std::string text = driver_text(detected.driver_version);
  if (detected.driver_version > 0 && detected.driver_version < kOldestCuda) {
    text += ", which is too old. Install NVIDIA's driver 525 or later.";
  }
  rows.push_back({"Driver", text});
  if (detected.gpus.empty()) rows.push_back({"GPU", "none. " + detected.why_none});
}

// Returns whether it has kernels.
bool add_gpu(const Setup& setup, const DetectedGpu& gpu, size_t ordinal, bool is_tuning_sound,
             Rows& rows) {
  rows.push_back({"GPU", "cuda:" + std::to_string(ordinal) + ", " + gpu.target.name + ", " +
                             CodeType{gpu.target.architecture}.name() + ", " +
                             fixed(double(gpu.memory_bytes) / (1 << 30), 1) + " GiB"});
  if (!gpu.why_no_context.empty()) rows.push_back({"  Start", "fails. " + gpu.why_no_context});
  if (!is_tuning_sound && setup.tuning_is_named) return false;
  const KernelState state = kernel_state(setup, gpu.target);
  rows.push_back({"  Kernels", state.text});
  if (is_tuning_sound &&
      setup.read_tuning().is_stale(gpu.target.architecture, setup.source.digest())) {
    rows.push_back({"  Tuning", "ignored, as it is for other kernels. Run `kiln kernels tune`."});
  }
  return state.usable;
}

// Empty when it is sound, or when there is none.
std::string fault_of_tuning(const Setup& setup) try {
  setup.read_tuning();
  return "";
} catch (const Error& error) {
  return std::string(error.what()) + ". Mend or delete the file.";
}

void add_compilers(const Setup& setup, const DetectedGpus& detected, bool is_needed, Rows& rows) {
  const std::vector<std::filesystem::path> libraries = find_nvrtc_libraries(setup.nvrtc);
  for (const std::filesystem::path& library : libraries) {
    const Nvrtc nvrtc = inspect_nvrtc(library, setup);
    const auto suits = [&](const DetectedGpu& gpu) {
      return nvrtc.code_for(gpu.target).has_value();
    };
    std::string text = "NVRTC " + nvrtc.version + " at " + library.string();
    if (!nvrtc.problem.empty()) {
      text = "NVRTC at " + library.string() + " " + nvrtc.problem;
    } else if (!detected.gpus.empty() && std::ranges::none_of(detected.gpus, suits)) {
      text = "NVRTC at " + library.string() + " " + nvrtc.why_unfit(detected.gpus.front().target);
    }
    rows.push_back({"Compiler", text});
  }
  if (!libraries.empty()) return;
  const std::string advice =
      is_needed ? how_to_get_nvrtc(detected.driver_version) : "Precompiled kernels need none.";
  rows.push_back(
      {"Compiler", "none: " + choose_nvrtc(setup, GpuTarget()).why_none + ". " + advice});
}

void add_storage(const Setup& setup, Rows& rows) {
  const std::vector<CodeType> shipped = shipped_code_types(setup);
  rows.push_back({"Precompiled", shipped.empty() ? "no kernels; they compile on first use"
                                                 : "kernels for " + names_of(shipped)});
  const KernelCache cache = setup.cache();
  std::string state = std::to_string(cache.used_bytes() >> 20) + " of " +
                      std::to_string(setup.cache_limit_bytes >> 20) + " MB used";
  if (!cache.is_writable()) {
    state = "which cannot be written, so kernels compile at every start. Set KILN_CACHE_DIR.";
  }
  rows.push_back({"Cache", cache.folder().string() + ", " + state});
  if (status_of(setup.tuning_file)) rows.push_back({"Tuning", setup.tuning_file.string()});
}

}  // namespace

std::string driver_text(int driver_version) {
  const std::string text =
      driver_version > 0 ? "for CUDA " + cuda_version_name(driver_version) : "not found";
  const std::string release = nvidia_driver_release();
  return release.empty() ? text : release + ", " + text;
}

Diagnosis diagnose(const TracingQuestion& tracing) try {
  DetectedGpus detected = detect_gpus();
  try_contexts(detected);
  return diagnose(Setup::from_environment(), detected, tracing);
} catch (const Error& error) {
  return {false, std::string(error.what()) + "\n", true};
}

Diagnosis diagnose(const Setup& setup, const DetectedGpus& detected,
                   const TracingQuestion& tracing) {
  Rows rows;
  bool has_kernels = false, starts = false, usable = false;
  const std::string bad_tuning = fault_of_tuning(setup);
  add_driver(detected, rows);
  for (size_t ordinal = 0; ordinal < detected.gpus.size(); ++ordinal) {
    const DetectedGpu& gpu = detected.gpus[ordinal];
    if (!add_gpu(setup, gpu, ordinal, bad_tuning.empty(), rows)) continue;
    has_kernels = true;
    if (!gpu.why_no_context.empty()) continue;
    const TracingState state = tracing ? tracing(ordinal) : TracingState();
    if (tracing) rows.push_back({"  Tracing", state.text});
    starts = true;
    usable |= state.can_render;
  }
  const bool needs_compiler =
      detected.gpus.empty() ? shipped_code_types(setup).empty() : !has_kernels;
  add_compilers(setup, detected, needs_compiler, rows);
  add_storage(setup, rows);
  if (!bad_tuning.empty()) rows.push_back({"  Fault", bad_tuning});
  const bool is_barred = !bad_tuning.empty() && setup.tuning_is_named;
  rows.push_back({"Verdict", is_barred     ? "Kiln cannot use a GPU with this tuning file"
                             : usable      ? "Kiln renders on the GPU"
                             : starts      ? "Kiln cannot render with hardware tracing"
                             : has_kernels ? "Kiln cannot render until the GPU starts"
                                           : "Kiln renders on the CPU"});
  return {usable, format_table(rows, 2), !bad_tuning.empty()};
}

}  // namespace kiln::compiler
