#include "engine/base/process.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <future>
#include <mutex>
#include <thread>

#include "engine/base/descriptor.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/spawn.h"

namespace kiln {
namespace {

using End = ProcessResult::End;
using Seconds = std::chrono::duration<double>;

uint64_t peak_resident_bytes(pid_t child) {
  // wait4() would report the parent's peak too, because the child starts in its memory.
  constexpr std::string_view kKey = "VmHWM:";
  try {
    const std::string status = read_file("/proc/" + std::to_string(child) + "/status");
    const size_t at = status.find(kKey);
    return at == std::string::npos ? 0 : std::stoull(status.substr(at + kKey.size())) * 1024;
  } catch (const Error&) {
    return 0;  // It has just ended.
  }
}

// Leaves the child unreaped, so that its id cannot pass to another process while we may signal it.
bool has_ended(pid_t child, bool block) {
  siginfo_t info{};
  const int flags = WEXITED | WNOWAIT | (block ? 0 : WNOHANG);
  return TEMP_FAILURE_RETRY(waitid(P_PID, child, &info, flags)) != 0 || info.si_pid != 0;
}

std::string contents(const Descriptor& file) {
  std::string text;
  std::array<char, 4096> piece{};
  ssize_t count = 0;
  while ((count = pread(file.number(), piece.data(), piece.size(), std::ssize(text))) > 0) {
    text.append(piece.data(), count);
  }
  return text;
}

double seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) * 1e-6;
}

}  // namespace

std::string ProcessResult::describe() const {
  switch (end) {
    case End::Exited: return "exited with code " + std::to_string(code);
    case End::Crashed:
      return code == SIGKILL ? "was killed from outside, perhaps for lack of memory"
                             : std::string("crashed (") + strsignal(code) + ")";
    case End::Killed: return "was ended";
    case End::TimeLimit: return "passed its time limit";
    case End::MemoryLimit: return "passed its memory limit";
  }
  return "";
}

struct Process::State {
  pid_t child = 0;
  Descriptor output;
  std::mutex mutex;
  std::condition_variable ended;
  std::optional<End> why_killed;
  std::optional<ProcessResult> result;
  std::jthread keeper;

  void kill(End why) {
    const std::lock_guard lock(mutex);
    if (result || why_killed) return;
    why_killed = why;
    ::kill(-child, SIGKILL);
  }

  void watch(double time_limit, uint64_t memory_limit) {
    const auto start = std::chrono::steady_clock::now();
    uint64_t peak = 0;
    while (!has_ended(child, time_limit == 0 && memory_limit == 0)) {
      if (memory_limit > 0) peak = std::max(peak, peak_resident_bytes(child));
      if (peak > memory_limit) kill(End::MemoryLimit);
      if (time_limit > 0 && std::chrono::steady_clock::now() - start > Seconds(time_limit)) {
        kill(End::TimeLimit);
      }
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    reap(peak);
  }

  void reap(uint64_t peak) {
    const std::lock_guard lock(mutex);
    int status = 0;
    rusage usage{};
    // A host that ignores SIGCHLD leaves no status to collect; the output must speak then.
    wait4(child, &status, 0, &usage);
    const bool signalled = WIFSIGNALED(status);
    result = {.end = signalled ? why_killed.value_or(End::Crashed) : End::Exited,
              .code = signalled ? WTERMSIG(status) : WEXITSTATUS(status),
              .output = output ? contents(output) : "",
              .cpu_seconds = seconds(usage.ru_utime) + seconds(usage.ru_stime),
              .peak_memory_bytes = peak};
    ended.notify_all();
  }
};

Process::Process(const ProcessOptions& options) : state_(std::make_unique<State>()) {
  if (options.capture_output) {
    state_->output = Descriptor(memfd_create("kiln-output", MFD_CLOEXEC));
    if (!state_->output) throw Error(ErrorKind::File, with_system_reason("Cannot keep output"));
  }
  // Linux ties a child to the thread that started it, and hosts render on short-lived threads.
  std::promise<void> promise;
  std::future<void> started = promise.get_future();
  state_->keeper =
      std::jthread([&state = *state_, options, promise = std::move(promise)]() mutable {
        try {
          state.child = spawn(options, state.output.number());
        } catch (...) {
          return promise.set_exception(std::current_exception());
        }
        promise.set_value();
        state.watch(options.time_limit_seconds, options.memory_limit_bytes);
      });
  started.get();
}

Process::~Process() { kill(); }

int64_t Process::id() const { return state_->child; }

void Process::kill() { state_->kill(End::Killed); }

ProcessResult Process::wait() {
  std::unique_lock lock(state_->mutex);
  state_->ended.wait(lock, [&] { return state_->result.has_value(); });
  return state_->result.value_or(ProcessResult());
}

std::optional<ProcessResult> Process::wait_for(double seconds) {
  std::unique_lock lock(state_->mutex);
  state_->ended.wait_for(lock, Seconds(seconds), [&] { return state_->result.has_value(); });
  return state_->result;
}

ProcessResult run_process(const ProcessOptions& options, const std::stop_token& stop) {
  throw_if_stopped(stop);
  Process process(options);
  const std::stop_callback on_stop(stop, [&] { process.kill(); });
  ProcessResult result = process.wait();
  throw_if_stopped(stop);
  return result;
}

}  // namespace kiln
