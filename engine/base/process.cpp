#include "engine/base/process.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>

#include "engine/base/child.h"
#include "engine/base/error.h"
#include "engine/base/file_calls.h"

namespace kiln {
namespace {

using End = ProcessResult::End;
using Seconds = std::chrono::duration<double>;

std::string contents(const Descriptor& file) {
  std::string text(file_calls::size_of(file.number()).value_or(0), '\0');
  text.resize(
      file_calls::read(file.number(), std::as_writable_bytes(std::span(text)), 0).value_or(0));
  return text;
}

}  // namespace

std::string ProcessResult::describe() const {
  switch (end) {
    case End::Exited: return "exited with code " + std::to_string(code);
    case End::Crashed: return describe_crash(code);
    case End::Killed: return "was ended";
    case End::TimeLimit: return "passed its time limit";
    case End::MemoryLimit: return "passed its memory limit";
  }
  return "";
}

struct Process::State {
  std::unique_ptr<Child> child;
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
    child->kill();
  }

  void watch(double time_limit, uint64_t memory_limit) {
    const auto start = std::chrono::steady_clock::now();
    uint64_t peak = 0;
    while (!child->has_ended(time_limit == 0 && memory_limit == 0)) {
      if (memory_limit > 0) peak = std::max(peak, child->peak_resident_bytes());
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
    ProcessResult reaped = child->reap();
    if (reaped.end == End::Crashed) reaped.end = why_killed.value_or(End::Crashed);
    if (output) reaped.output = contents(output);
    reaped.peak_memory_bytes = peak;
    result = std::move(reaped);
    ended.notify_all();
  }
};

Process::Process(const ProcessOptions& options) : state_(std::make_unique<State>()) {
  if (options.capture_output) {
    state_->output = file_calls::open_in_memory();
    if (!state_->output) throw Error(ErrorKind::File, with_system_reason("Cannot keep output"));
  }
  // Linux ties a child to the thread that started it, and hosts render on short-lived threads.
  std::promise<void> promise;
  std::future<void> started = promise.get_future();
  state_->keeper =
      std::jthread([&state = *state_, options, promise = std::move(promise)]() mutable {
        try {
          state.child = std::make_unique<Child>(options, state.output.number());
        } catch (...) {
          return promise.set_exception(std::current_exception());
        }
        promise.set_value();
        state.watch(options.time_limit_seconds, options.memory_limit_bytes);
      });
  started.get();
}

Process::~Process() { kill(); }

int64_t Process::id() const { return state_->child->id(); }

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
