#include "engine/base/child.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "engine/base/linux/spawn.h"
#include "engine/base/shared_folder.h"

namespace kiln {
namespace {

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

}  // namespace

Child::Child(const ProcessOptions& options, int output) : id_(spawn(options, output)) {}

void Child::kill() const { ::kill(-pid_t(id_), SIGKILL); }

// Leaves the child unreaped, so that its id cannot pass to another process while we may signal it.
bool Child::has_ended(bool wait) const {
  siginfo_t info{};
  const int flags = WEXITED | WNOWAIT | (wait ? 0 : WNOHANG);
  return TEMP_FAILURE_RETRY(waitid(P_PID, id_, &info, flags)) != 0 || info.si_pid != 0;
}

uint64_t Child::peak_resident_bytes() const {
  // wait4() would report the parent's peak too, because the child starts in its memory.
  constexpr std::string_view kKey = "VmHWM:";
  const std::string status = try_read_file("/proc/" + std::to_string(id_) + "/status").value_or("");
  const size_t at = status.find(kKey);
  return at == std::string::npos ? 0 : std::stoull(status.substr(at + kKey.size())) * 1024;
}

ProcessResult Child::reap() const {
  int status = 0;
  rusage usage{};
  // A host that ignores SIGCHLD leaves no status to collect; the output must speak then.
  wait4(pid_t(id_), &status, 0, &usage);
  const bool signalled = WIFSIGNALED(status);
  return {.end = signalled ? ProcessResult::End::Crashed : ProcessResult::End::Exited,
          .code = signalled ? WTERMSIG(status) : WEXITSTATUS(status),
          .output = "",
          .cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime)};
}

std::string describe_crash(int code) {
  return code == SIGKILL ? "was killed from outside, perhaps for lack of memory"
                         : std::string("crashed (") + strsignal(code) + ")";
}

Descriptor take_passed_descriptor(size_t index) { return Descriptor(kFirstPassed + int(index)); }

}  // namespace kiln
