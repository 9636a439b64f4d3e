#include "engine/compiler/setup.h"

#include <atomic>
#include <charconv>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/install.h"
#include "engine/base/shared_folder.h"
#include "engine/compiler/words.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;

std::atomic<const Setup*> overriding_setup;

std::optional<uint32_t> number_from_environment(const char* name) {
  const std::string text = environment_variable(name);
  if (text.empty()) return std::nullopt;
  uint32_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || *end != '\0' || value == 0) {
    throw Error(ErrorKind::InvalidArgument,
                std::string(name) + " must be a whole number above 0, not '" + text + "'");
  }
  return value;
}

}  // namespace

Setup Setup::from_environment() {
  Setup setup;
  setup.program = kiln_program();
  setup.shipped_folder = support_folder() / "kernels";
  const fs::path cache = kiln_cache_folder();
  setup.cache_folder = cache / "kernels";
  setup.tuning_file = typed_path(environment_variable("KILN_TUNING"));
  setup.tuning_is_named = !setup.tuning_file.empty();
  if (!setup.tuning_is_named) setup.tuning_file = cache / "tuning.json";
  setup.nvrtc = environment_variable("KILN_NVRTC");
  setup.extra_options = split(environment_variable("KILN_KERNEL_OPTIONS"), " \t\r\n");
  if (const auto limit = number_from_environment("KILN_CACHE_LIMIT_MB")) {
    setup.cache_limit_bytes = uint64_t{*limit} << 20;
  }
  if (const auto limit = number_from_environment("KILN_COMPILE_LIMIT_MB")) {
    setup.memory_limit_bytes = uint64_t{*limit} << 20;
  }
  if (const auto limit = number_from_environment("KILN_COMPILE_LIMIT_SECONDS")) {
    setup.time_limit = std::chrono::seconds(*limit);
  }
  setup.jobs = number_from_environment("KILN_COMPILE_JOBS").value_or(0);
  return setup;
}

Setup Setup::current() {
  const Setup* chosen = overriding_setup;
  return chosen ? *chosen : from_environment();
}

SetupOverride::SetupOverride(const Setup& setup) { overriding_setup = &setup; }
SetupOverride::~SetupOverride() { overriding_setup = nullptr; }

LaunchTable Setup::read_tuning() const {
  if (trial_tuning) return *trial_tuning;
  const std::optional<std::string> text = try_read_file(tuning_file);
  return text ? LaunchTable(*text, tuning_file.string()) : LaunchTable();
}

LaunchSettings default_settings(int architecture, kernel::Stage stage) {
  static const EmbeddedFile& file = embedded_launch_defaults().front();
  static const LaunchTable& table = *new LaunchTable(file.text, std::string(file.path));
  return table.apply(declared_settings(stage), architecture, stage, "");
}

LaunchSettings tuned_settings(const Setup& setup, const LaunchTable& tuning, int architecture,
                              kernel::Stage stage) {
  return tuning.apply(default_settings(architecture, stage), architecture, stage,
                      setup.source.digest());
}

std::vector<kernel::Stage> all_stages() {
  std::vector<kernel::Stage> stages;
  for (unsigned index = 0; index < kernel::kStageCount; ++index) {
    stages.push_back(static_cast<kernel::Stage>(index));
  }
  return stages;
}

}  // namespace kiln::compiler
