#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "engine/base/shared_folder.h"
#include "tests/system/system.h"

namespace kiln {

void set_variable(const char* name, const std::string& value) {
  if (value.empty()) {
    unsetenv(name);
  } else {
    setenv(name, value.c_str(), 1);
  }
}

void kill_process(int64_t id) { kill(pid_t(id), SIGKILL); }

void freeze_process(int64_t id) { kill(pid_t(id), SIGSTOP); }

// An orphan stays a zombie where the first process reaps nothing, as in many containers.
bool process_exists(int64_t id) {
  const std::optional<std::string> status =
      try_read_file("/proc/" + std::to_string(id) + "/status");
  return status && (status->find("State:\tZ") == std::string::npos ||
                    status->find("PPid:\t" + std::to_string(getpid()) + "\n") != std::string::npos);
}

Descriptor duplicate(int descriptor) { return Descriptor(dup(descriptor)); }

const SystemWords& system_words() {
  static constexpr SystemWords kWords = {"was killed", "crashed (Segmentation fault)", "HOME",
                                         "libm.so.6"};
  return kWords;
}

}  // namespace kiln
