#include "engine/base/host.h"

#include <pwd.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <thread>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/install.h"
#include "engine/base/linux/control_groups.h"
#include "engine/base/tasks.h"

namespace kiln {

namespace fs = std::filesystem;

std::string environment_variable(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

fs::path home_folder() {
  if (const std::string home = environment_variable("HOME"); !home.empty()) return home;
  passwd user{};
  passwd* found = nullptr;
  std::array<char, 4096> strings{};
  getpwuid_r(getuid(), &user, strings.data(), strings.size(), &found);
  return found ? found->pw_dir : "/nonexistent";
}

fs::path temporary_folder() {
  const std::string chosen = environment_variable("TMPDIR");
  return chosen.empty() ? "/tmp" : chosen;
}

fs::path user_cache_folder() {
  // The XDG specification says to ignore a relative path.
  const fs::path chosen = environment_variable("XDG_CACHE_HOME");
  return chosen.is_absolute() ? chosen : home_folder() / ".cache";
}

uint64_t free_memory_bytes() { return free_in_control_groups("/"); }

unsigned core_count() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return std::max(1U, std::thread::hardware_concurrency());
}

bool processor_has_avx2() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

int64_t process_id() { return getpid(); }

// /proc/self/exe would name the loader when that started us, and dladdr() gives a path that is
// relative to a working folder which may have changed since.
fs::path file_of_this_code() {
  const auto address = reinterpret_cast<uintptr_t>(&file_of_this_code);
  const std::string maps = read_file("/proc/self/maps");
  for (size_t start = 0, end = 0; (end = maps.find('\n', start)) != std::string::npos;
       start = end + 1) {
    const std::string line = maps.substr(start, end - start);
    const uintptr_t low = std::stoull(line, nullptr, 16);
    const uintptr_t high = std::stoull(line.substr(line.find('-') + 1), nullptr, 16);
    const size_t path = line.find('/');
    if (low <= address && address < high && path != std::string::npos) return line.substr(path);
  }
  throw Error(ErrorKind::Internal, "Cannot find where Kiln is installed");
}

}  // namespace kiln
