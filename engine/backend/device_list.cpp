#include "engine/backend/device_list.h"

#include <algorithm>
#include <cctype>

#include "engine/backend/cpu/cpu_device.h"
#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/compiler/kernel_store.h"
#include "engine/gpus/gpu_detection.h"

namespace kiln {
namespace {

constexpr size_t kMostDevices = 64;

// In lower case. A bare number goes on with the GPUs before it: "cuda:0,1" names two.
std::vector<std::string> names_in(const std::string& request) {
  std::vector<std::string> words(1);
  for (const unsigned char letter : request) {
    const bool is_space = std::isspace(letter) != 0;
    if (is_space && words.back().ends_with(':')) continue;
    if (is_space || letter == ',' || letter == ';' || letter == '+') {
      if (!words.back().empty()) words.emplace_back();
      continue;
    }
    if (letter == ':' && words.back().empty() && words.size() > 1) words.pop_back();
    const bool follows_gpu = words.size() > 1 && words[words.size() - 2].starts_with("cuda:");
    if (std::isdigit(letter) != 0 && words.back().empty() && follows_gpu) words.back() = "cuda:";
    words.back() += char(std::tolower(letter));
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

bool is_known(const std::string& name) {
  return name == "cpu" || name == "cuda" || name == "cuda:all" ||
         (name.starts_with("cuda:") && name.size() > 5 &&
          name.find_first_not_of("0123456789", 5) == std::string::npos);
}

struct Found {
  std::vector<DeviceInfo> gpus;
  std::string why_none;
};

Found usable_gpus(const std::string& name) {
  const DeviceList list = list_devices();
  Found found = {{}, list.why_no_gpu};
  for (const DeviceInfo& gpu : list.devices) {
    if (gpu.ordinal < 0 || (name != "cuda" && name != "cuda:all" && name != gpu.id)) continue;
    found.why_none = compiler::why_no_kernels({gpu.name, gpu.architecture, list.driver_version});
    if (!found.why_none.empty()) continue;
    found.gpus.push_back(gpu);
    if (name != "cuda:all") break;
  }
  if (found.gpus.empty() && found.why_none.empty())
    found.why_none = "The last GPU is " + list.devices[list.devices.size() - 2].id + ".";
  return found;
}

[[noreturn]] void refuse(const std::string& request, const std::string& why) {
  throw Error(ErrorKind::Device, "The device \"" + request + "\" cannot be used. " + why);
}

}  // namespace

DeviceList list_devices() {
  const compiler::DetectedGpus detected = compiler::detect_gpus();
  DeviceList list = {{}, detected.driver_version, detected.why_none};
  for (const compiler::DetectedGpu& gpu : detected.gpus) {
    const auto ordinal = static_cast<int>(list.devices.size());
    list.devices.push_back({"cuda:" + std::to_string(ordinal), gpu.target.name, gpu.memory_bytes,
                            ordinal, gpu.target.architecture});
  }
  list.devices.push_back(cpu_info());
  return list;
}

DeviceChoice choose_device(const std::string& request) {
  const std::string typed =
      names_in(request).empty() ? environment_variable("KILN_DEVICE") : request;
  const std::vector<std::string> names = names_in(typed);
  if (names.empty() || names == std::vector<std::string>{"auto"}) {
    const Found found = usable_gpus("cuda");
    if (found.gpus.empty()) return {cpu_info(), found.why_none};
    return {found.gpus.front(), ""};
  }
  if (!std::ranges::all_of(names, is_known)) {
    throw Error(ErrorKind::Device,
                "Unknown device \"" + typed +
                    "\". Use auto, cpu, cuda, cuda:N, cuda:all or a list such as cuda:0,1.");
  }
  if (names.size() > kMostDevices)
    refuse(typed, "At most " + std::to_string(kMostDevices) + " devices share a frame.");

  std::vector<DeviceInfo> chosen;
  for (const std::string& name : names) {
    const Found found = name == "cpu" ? Found{{cpu_info()}, ""} : usable_gpus(name);
    if (found.gpus.empty()) refuse(typed, found.why_none);
    chosen.insert(chosen.end(), found.gpus.begin(), found.gpus.end());
  }
  return {chosen.front(), "", {chosen.begin() + 1, chosen.end()}};
}

}  // namespace kiln
