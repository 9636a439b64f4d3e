#include "engine/compiler/resources.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/compiler/words.h"

namespace kiln::compiler {
namespace {

struct Multiprocessor {
  int architecture;
  int warps;
  int blocks;
  int shared_kibibytes;
};

// From the CUDA programming guide's table of compute capabilities, and cuda_occupancy.h.
constexpr Multiprocessor kMultiprocessors[] = {
    {75, 32, 16, 64},   {80, 64, 32, 164},  {86, 48, 16, 100},  {87, 48, 16, 164},
    {89, 48, 24, 100},  {90, 64, 32, 228},  {100, 64, 32, 228}, {103, 64, 32, 228},
    {110, 48, 24, 228}, {120, 48, 24, 100}, {121, 48, 24, 100},
};

int round_up(int value, int step) { return (value + step - 1) / step * step; }

// The number that stands before `unit` in the line, or 0.
int number_before(const std::string& line, std::string_view unit) {
  const size_t end = line.find(unit);
  if (end == std::string::npos || end == 0) return 0;
  const size_t start = line.find_last_not_of("0123456789", end - 1) + 1;
  return start == end ? 0 : std::stoi(line.substr(start, end - start));
}

}  // namespace

Resources parse_resources(std::string_view log) {
  Resources used;
  int frames = -1;
  int cumulative_stack = 0;
  for (const std::string& line : split(log, "\n")) {
    if (line.find(" bytes spill stores") != std::string::npos) {
      frames = std::max(frames, 0) + number_before(line, " bytes stack frame");
      used.spill_store_bytes += number_before(line, " bytes spill stores");
      used.spill_load_bytes += number_before(line, " bytes spill loads");
    } else if (line.find(": Used ") != std::string::npos) {
      used.registers = std::max(used.registers, number_before(line, " registers"));
      used.shared_bytes += number_before(line, " bytes smem");
      cumulative_stack = number_before(line, " bytes cumulative stack size");
    }
  }
  if (used.registers == 0 || frames < 0) {
    throw Error(ErrorKind::Device,
                "The CUDA compiler's log has no figures for registers and stack");
  }
  // Where ptxas gives no total for the deepest chain of calls, the sum of all frames bounds it.
  used.stack_bytes = cumulative_stack > 0 ? cumulative_stack : frames;
  return used;
}

std::vector<std::string> budget_overruns(const kernel::StageInfo& stage, const Resources& used) {
  std::vector<std::string> overruns;
  const auto check = [&](int value, int budget, const char* unit) {
    if (value <= budget) return;
    overruns.push_back(std::string(stage.name) + " has " + std::to_string(value) + " " + unit +
                       "; its budget is " + std::to_string(budget));
  };
  check(used.registers, stage.max_registers, "registers");
  check(used.stack_bytes, stage.max_stack_bytes, "bytes of stack");
  check(used.spill_store_bytes, stage.max_spill_bytes, "bytes of spill stores");
  return overruns;
}

double occupancy(int architecture, int threads, const Resources& used) {
  const auto* unit =
      std::ranges::find(kMultiprocessors, architecture, &Multiprocessor::architecture);
  if (unit == std::end(kMultiprocessors) || used.registers == 0) return 0;
  const int warps_per_block = round_up(threads, 32) / 32;
  // Each of the four schedulers has 16,384 registers, which it gives to warps 256 at a time.
  const int warps_by_registers = 4 * (16384 / round_up(used.registers * 32, 256));
  int blocks = std::min(unit->blocks, std::min(unit->warps, warps_by_registers) / warps_per_block);
  const int shared = architecture >= 80 ? round_up(used.shared_bytes + 1024, 128)
                                        : round_up(used.shared_bytes, 256);
  if (shared > 0) blocks = std::min(blocks, unit->shared_kibibytes * 1024 / shared);
  return double(blocks * warps_per_block) / unit->warps;
}

}  // namespace kiln::compiler
