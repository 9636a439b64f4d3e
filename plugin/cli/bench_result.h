#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace kiln::cli {

// One thing that was timed, once in each repeat.
struct Timing {
  std::string kind;  // kPhase, kPreparation or kKernel.
  std::string name;
  std::vector<double> seconds;

  double median() const;
  // A standard deviation that ignores outliers: 1.4826 times the median absolute deviation.
  double deviation() const;
};

constexpr const char* kPhase = "phase";  // "total", "prepare" and "render".
constexpr const char* kPreparation = "preparation";
constexpr const char* kKernel = "kernel";

struct SceneResult {
  std::string name;
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t samples = 0;
  uint64_t peak_device_bytes = 0;
  std::vector<Timing> timings;
};

struct BenchResult {
  std::string kiln;
  std::string revision;
  std::string device;
  std::string device_name;
  std::string driver;   // Empty on the CPU.
  std::string toolkit;  // The compiler of the kernels.
  uint32_t repeats = 0;
  std::vector<SceneResult> scenes;
};

// docs/command-line.md describes both formats.
std::string to_json(const BenchResult& result);
std::string to_csv(const BenchResult& result);
BenchResult read_bench_result(const std::string& path);

}  // namespace kiln::cli
