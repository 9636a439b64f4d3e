#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "engine/base/descriptor.h"

namespace kiln {

struct ProcessOptions {
  // The program's path, then its arguments. No shell sees them, and PATH is not searched. A
  // compiled program runs even without its executable bit, which Blender's packaging drops.
  std::vector<std::string> command;
  std::vector<std::string> environment = {};  // "NAME=value", over this process's variables.
  double time_limit_seconds = 0;              // 0 is none.
  uint64_t memory_limit_bytes = 0;            // Resident memory; 0 is none.
  bool capture_output = true;                 // Otherwise it prints where this process does.
  std::vector<int> passed_descriptors = {};
};

// In the child, one of ProcessOptions::passed_descriptors. Once for each.
Descriptor take_passed_descriptor(size_t index);

struct ProcessResult {
  enum class End { Exited, Crashed, Killed, TimeLimit, MemoryLimit };
  End end = End::Exited;
  int code = 0;        // The exit code, or the signal or exception if it crashed.
  std::string output;  // Standard output and error together.
  double cpu_seconds = 0;
  uint64_t peak_memory_bytes = 0;  // Sampled every 10 ms, and only under a memory limit.

  bool succeeded() const { return end == End::Exited && code == 0; }
  // Continues a sentence such as "The compiler ": "crashed (Segmentation fault)".
  std::string describe() const;
};

// A child that ends when this object is destroyed or this process dies, even if killed. It has
// its own process group, so Ctrl-C reaches only the parent, and it opens no console. Any thread may
// call its methods.
class Process {
 public:
  explicit Process(const ProcessOptions& options);  // Throws an Error of kind File.
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  int64_t id() const;
  void kill();  // With all that it started. Does not wait.
  ProcessResult wait();
  std::optional<ProcessResult> wait_for(double seconds);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Runs a program to its end. Kills it and throws Cancelled when `stop` is requested.
ProcessResult run_process(const ProcessOptions& options, const std::stop_token& stop = {});

}  // namespace kiln
