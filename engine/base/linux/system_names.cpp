#include "engine/base/system_names.h"

#include "engine/base/shared_folder.h"

namespace kiln {

const SystemNames& system_names() {
  static constexpr SystemNames kNames = {.program_suffix = "",
                                         .library_prefix = "lib",
                                         .library_suffix = ".so",
                                         .list_separator = ":",
                                         .temporary_variable = "TMPDIR",
                                         .cuda_driver = "libcuda.so.1",
                                         .denoiser = "libOpenImageDenoise.so.2",
                                         .denoiser_needs = nullptr,
                                         .python = "python3"};
  return kNames;
}

std::string optix_driver() { return "libnvoptix.so.1"; }

std::string nvidia_driver_release() {
  const std::string text = try_read_file("/sys/module/nvidia/version").value_or("");
  return text.substr(0, text.find('\n'));
}

std::string nvrtc_file(int major) { return "libnvrtc.so." + std::to_string(major); }

std::string nvrtc_builtins_file(int major, int minor) {
  return "libnvrtc-builtins.so." + std::to_string(major) + "." + std::to_string(minor);
}

const NvrtcPlaces& nvrtc_places() {
  static constexpr NvrtcPlaces::Root kChosen[] = {{"CUDA_HOME", ""},       {"CUDA_PATH", ""},
                                                  {"CONDA_PREFIX", ""},    {"VIRTUAL_ENV", ""},
                                                  {"LD_LIBRARY_PATH", ""}, {"PYTHONPATH", ""}};
  static constexpr NvrtcPlaces::Root kInstalled[] = {{nullptr, "usr/local/cuda"},
                                                     {nullptr, "usr/local/cuda-*"},
                                                     {nullptr, "opt/cuda"},
                                                     {nullptr, "usr/local"},
                                                     {nullptr, "usr"},
                                                     {nullptr, "opt/conda"},
                                                     {"HOME", ".local"},
                                                     {"HOME", "miniforge*"},
                                                     {"HOME", "miniconda*"},
                                                     {"HOME", "anaconda*"},
                                                     {"HOME", "micromamba"},
                                                     {"HOME", ".pyenv/versions/*"}};
  // Those of a toolkit, conda, Debian and pip.
  static constexpr const char* kFolders[] = {".",
                                             "lib64",
                                             "lib",
                                             "targets/*/lib",
                                             "lib/x86_64-linux-gnu",
                                             "lib/aarch64-linux-gnu",
                                             "nvidia/cu*/lib",
                                             "lib/python3*/site-packages/nvidia/cu*/lib",
                                             "lib/python3*/dist-packages/nvidia/cu*/lib"};
  static constexpr NvrtcPlaces kPlaces = {kChosen, kInstalled, kFolders};
  return kPlaces;
}

}  // namespace kiln
