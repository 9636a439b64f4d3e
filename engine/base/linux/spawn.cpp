#include "engine/base/linux/spawn.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <string_view>

#include "engine/base/descriptor.h"
#include "engine/base/error.h"

namespace kiln {
namespace {

// The system's loader, where the platform's ABI puts it. The host's may be a private one.
#ifdef __aarch64__
constexpr const char* kLoader = "/lib/ld-linux-aarch64.so.1";
#else
constexpr const char* kLoader = "/lib64/ld-linux-x86-64.so.2";
#endif

// All that the child needs, made beforehand: until execve() it shares our memory and locks.
struct Launch {
  std::vector<const char*> arguments;
  std::vector<const char*> environment;
  std::vector<Descriptor> descriptors;  // By their number in the child.
  Descriptor failure;
  pid_t parent = getpid();
};

std::vector<const char*> arguments_of(const std::vector<std::string>& command) {
  std::vector<const char*> arguments;
  const char* program = command.at(0).c_str();
  if (access(program, X_OK) != 0 && access(program, R_OK) == 0) arguments.push_back(kLoader);
  for (const std::string& word : command) arguments.push_back(word.c_str());
  arguments.push_back(nullptr);
  return arguments;
}

std::vector<const char*> environment_with(const std::vector<std::string>& changes) {
  std::vector<const char*> variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const std::string_view name = variable.substr(0, variable.find('=') + 1);
    const auto replaces = [&](const std::string& change) { return change.starts_with(name); };
    if (std::ranges::none_of(changes, replaces)) variables.push_back(*entry);
  }
  for (const std::string& change : changes) variables.push_back(change.c_str());
  variables.push_back(nullptr);
  return variables;
}

// A copy that the child's dup2() calls cannot overwrite.
Descriptor out_of_the_way(int number, const ProcessOptions& options) {
  const int lowest = kFirstPassed + static_cast<int>(options.passed_descriptors.size());
  return Descriptor(number < 0 ? -1 : fcntl(number, F_DUPFD_CLOEXEC, lowest));
}

std::vector<Descriptor> descriptors_of(const ProcessOptions& options, int output) {
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  std::vector<Descriptor> descriptors;
  for (const int number : {nothing.number(), output, output}) {
    descriptors.push_back(out_of_the_way(number, options));
  }
  for (const int number : options.passed_descriptors) {
    descriptors.push_back(out_of_the_way(number, options));
  }
  return descriptors;
}

[[noreturn]] void become_program(const Launch& launch) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != launch.parent) _exit(1);
  // Outside the terminal's foreground group, printing may raise SIGTTOU.
  for (int number = 1; number < NSIG; ++number) {
    (void)signal(number, number == SIGTTOU ? SIG_IGN : SIG_DFL);
  }
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int number = 0; number < std::ssize(launch.descriptors); ++number) {
    if (launch.descriptors[number]) dup2(launch.descriptors[number].number(), number);
  }
  // Do not keep the host's files and sockets open. Headers before Linux 5.11 lack these numbers.
  constexpr long kCloseRange = 436;
  constexpr unsigned kOnExec = 4;
  syscall(kCloseRange, launch.descriptors.size(), ~0U, kOnExec);
  execve(launch.arguments[0], const_cast<char* const*>(launch.arguments.data()),
         const_cast<char* const*>(launch.environment.data()));
  const int reason = errno;
  _exit(write(launch.failure.number(), &reason, sizeof reason) > 0 ? 127 : 126);
}

// fork() would copy the page tables of a host that holds gigabytes, and posix_spawn() cannot ask
// for the signal on the parent's death.
[[gnu::noinline]] pid_t start(const Launch& launch) {
  const pid_t child = vfork();
  if (child == 0) become_program(launch);
  return child;
}

}  // namespace

pid_t spawn(const ProcessOptions& options, int output) {
  const auto failed = [&] {
    return Error(ErrorKind::File, with_system_reason("Cannot start " + options.command.at(0)));
  };
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw failed();
  const Descriptor failure(ends[0]);
  Launch launch{.arguments = arguments_of(options.command),
                .environment = environment_with(options.environment),
                .descriptors = descriptors_of(options, output),
                .failure = out_of_the_way(Descriptor(ends[1]).number(), options)};

  // The host's signal handlers must not run in the child.
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  const pid_t child = start(launch);
  int reason = errno;
  pthread_sigmask(SIG_SETMASK, &before, nullptr);

  launch.failure = Descriptor();
  if (child > 0) {
    if (TEMP_FAILURE_RETRY(read(failure.number(), &reason, sizeof reason)) <= 0) return child;
    waitpid(child, nullptr, 0);
  }
  errno = reason;
  throw failed();
}

}  // namespace kiln
