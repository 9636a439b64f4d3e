#include "engine/device/device_list.h"

#include <algorithm>
#include <cctype>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/compiler/gpu_survey.h"
#include "engine/compiler/kernel_store.h"
#include "engine/device/cpu/cpu_device.h"

namespace kiln {
namespace {

std::string tidied(std::string text) {
  std::erase_if(text, [](unsigned char letter) { return std::isspace(letter) != 0; });
  std::ranges::transform(text, text.begin(),
                         [](unsigned char letter) { return char(std::tolower(letter)); });
  return text;
}

[[noreturn]] void refuse(const std::string& request, const std::string& why) {
  throw Error(ErrorKind::Device, "The device \"" + request + "\" cannot be used. " + why);
}

}  // namespace

DeviceList list_devices() {
  const compiler::GpuSurvey survey = compiler::survey_gpus();
  DeviceList list = {{}, survey.driver_version, survey.why_none};
  for (const compiler::SurveyedGpu& gpu : survey.gpus) {
    const auto ordinal = static_cast<int>(list.devices.size());
    list.devices.push_back({"cuda:" + std::to_string(ordinal), gpu.target.name, gpu.memory_bytes,
                            ordinal, gpu.target.architecture});
  }
  list.devices.push_back(cpu_info());
  return list;
}

DeviceChoice choose_device(const std::string& request) {
  const std::string typed = tidied(request).empty() ? environment_variable("KILN_DEVICE") : request;
  const std::string wanted = tidied(typed);
  if (wanted == "cpu") return {cpu_info(), ""};
  const bool automatic = wanted.empty() || wanted == "auto";
  if (wanted.starts_with("cuda:") && wanted.find(',') != std::string::npos) {
    refuse(typed, "Several GPUs cannot share a frame yet: name one.");
  }
  const bool numbered = wanted.starts_with("cuda:") && wanted.size() > 5 &&
                        wanted.find_first_not_of("0123456789", 5) == std::string::npos;
  if (!automatic && wanted != "cuda" && !numbered) {
    throw Error(ErrorKind::Device,
                "Unknown device \"" + typed + "\". Use auto, cpu, cuda or cuda:N.");
  }

  const DeviceList list = list_devices();
  std::string why = list.why_no_gpu;
  for (const DeviceInfo& gpu : list.devices) {
    if (gpu.ordinal < 0 || (numbered && gpu.id != wanted)) continue;
    why = compiler::why_no_kernels({gpu.name, gpu.architecture, list.driver_version});
    if (why.empty()) return {gpu, ""};
  }
  if (automatic) return {cpu_info(), why};
  refuse(typed,
         why.empty() ? "The last GPU is " + list.devices[list.devices.size() - 2].id + "." : why);
}

}  // namespace kiln
