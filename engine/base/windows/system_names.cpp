#include "engine/base/system_names.h"

#include <array>
#include <vector>

#include "engine/base/paths.h"
#include "engine/base/shared_library.h"
#include "engine/base/windows/api.h"

// They need those above.
#include <devguid.h>
#include <setupapi.h>

namespace kiln {
namespace {

namespace fs = std::filesystem;

// In the driver store. Each graphics card's driver names its OpenGL library in the registry.
std::vector<fs::path> graphics_driver_folders() {
  std::vector<fs::path> folders;
  const HDEVINFO cards =
      SetupDiGetClassDevsW(&GUID_DEVCLASS_DISPLAY, nullptr, nullptr, DIGCF_PRESENT);
  if (cards == INVALID_HANDLE_VALUE) return folders;
  SP_DEVINFO_DATA card{};
  card.cbSize = sizeof card;
  for (DWORD index = 0; SetupDiEnumDeviceInfo(cards, index, &card); ++index) {
    const HKEY driver =
        SetupDiOpenDevRegKey(cards, &card, DICS_FLAG_GLOBAL, 0, DIREG_DRV, KEY_QUERY_VALUE);
    if (driver == INVALID_HANDLE_VALUE) continue;
    std::array<wchar_t, 4096> files{};
    DWORD bytes = sizeof files;
    if (RegGetValueW(driver, nullptr, L"OpenGLDriverName", RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ,
                     nullptr, files.data(), &bytes) == ERROR_SUCCESS)
      folders.push_back(fs::path(files.data()).parent_path());
    RegCloseKey(driver);
  }
  SetupDiDestroyDeviceInfoList(cards);
  return folders;
}

}  // namespace

const SystemNames& system_names() {
  static constexpr SystemNames kNames = {.program_suffix = ".exe",
                                         .library_prefix = "",
                                         .library_suffix = ".dll",
                                         .list_separator = ";",
                                         .temporary_variable = "TMP",
                                         .cuda_driver = "nvcuda.dll",
                                         .denoiser = "OpenImageDenoise.dll",
                                         .denoiser_needs = "tbb12.dll",
                                         .python = "python.exe"};
  return kNames;
}

std::string optix_driver() {
  constexpr const char* kName = "nvoptix.dll";
  if (SharedLibrary(kName)) return kName;
  for (const fs::path& folder : graphics_driver_folders()) {
    if (is_absolute_path(folder) && is_file(folder / kName)) return (folder / kName).string();
  }
  return kName;
}

std::string nvidia_driver_release() { return ""; }

std::string nvrtc_file(int major) { return "nvrtc64_" + std::to_string(major) + "0_0.dll"; }

std::string nvrtc_builtins_file(int major, int minor) {
  return "nvrtc-builtins64_" + std::to_string(major) + std::to_string(minor) + ".dll";
}

const NvrtcPlaces& nvrtc_places() {
  static constexpr NvrtcPlaces::Root kChosen[] = {{"CUDA_HOME", ""},    {"CUDA_PATH", ""},
                                                  {"CONDA_PREFIX", ""}, {"VIRTUAL_ENV", ""},
                                                  {"PATH", ""},         {"PYTHONPATH", ""}};
  static constexpr NvrtcPlaces::Root kInstalled[] = {
      {"ProgramFiles", "NVIDIA GPU Computing Toolkit/CUDA/v*"},
      {"LOCALAPPDATA", "Programs/Python/Python3*"},
      {"APPDATA", "Python/Python3*"},
      {"USERPROFILE", "miniforge*"},
      {"USERPROFILE", "miniconda*"},
      {"USERPROFILE", "anaconda*"}};
  // Those of a toolkit, conda and pip. CUDA 13 has one level more than CUDA 12.
  static constexpr const char* kFolders[] = {".",
                                             "bin",
                                             "bin/x64",
                                             "Library/bin",
                                             "Library/bin/x64",
                                             "nvidia/cu*/bin",
                                             "nvidia/cu*/bin/x86_64",
                                             "site-packages/nvidia/cu*/bin",
                                             "site-packages/nvidia/cu*/bin/x86_64",
                                             "Lib/site-packages/nvidia/cu*/bin",
                                             "Lib/site-packages/nvidia/cu*/bin/x86_64"};
  static constexpr NvrtcPlaces kPlaces = {kChosen, kInstalled, kFolders};
  return kPlaces;
}

}  // namespace kiln
