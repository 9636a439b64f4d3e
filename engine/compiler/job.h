#pragma once

// What goes to a compile process and what comes back.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kiln::compiler {

struct Job {
  std::string library;
  std::string entry;  // The one of the files that is compiled.
  std::map<std::string, std::string> files;
  std::vector<std::string> options;
  bool ptx = false;
};

struct Outcome {
  std::string failure;  // Empty on success.
  std::string log;
  std::string image;
  int cuda_version = 0;
  std::vector<int> architectures;  // All that this compiler can build.
  // Measured by the parent.
  double cpu_seconds = 0;
  uint64_t peak_bytes = 0;
};

std::string encode(const Job& job);
std::string encode(const Outcome& outcome);
std::optional<Job> decode_job(std::string_view bytes);
std::optional<Outcome> decode_outcome(std::string_view bytes);

}  // namespace kiln::compiler
