#include "plugin/cli/bench_compare.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>

#include "engine/base/error.h"
#include "plugin/cli/bench_result.h"

namespace kiln::cli {
namespace {

constexpr int kExitSlower = 1;
constexpr int kExitCannotCompare = 125;  // `git bisect run` skips the commit.
constexpr size_t kFewestRepeats = 3;
constexpr size_t kBarWidth = 30;

struct Arguments {
  std::string before;
  std::string after;
  double threshold_percent = 5;
};

// A timing that one side lacks has no seconds there.
struct Row {
  Timing before;
  Timing after;

  double change() const { return after.median() - before.median(); }
};

// The standard error of a median is sqrt(pi / 2) times that of a mean.
double standard_error(const Timing& timing) {
  if (timing.seconds.empty()) return 0;
  return 1.2533 * timing.deviation() / std::sqrt(static_cast<double>(timing.seconds.size()));
}

bool has_changed(const Row& row, double threshold, double longest) {
  const double size = std::abs(row.change());
  const double noise = std::hypot(standard_error(row.before), standard_error(row.after));
  return size > threshold * row.before.median() && size > 3 * noise && size > longest / 50;
}

std::vector<Row> rows_of(const SceneResult& before, const SceneResult& after) {
  std::vector<Row> rows;
  rows.reserve(before.timings.size());
  for (const Timing& timing : before.timings)
    rows.push_back({timing, {timing.kind, timing.name, {}}});
  for (const Timing& timing : after.timings) {
    const auto row = std::ranges::find_if(rows, [&](const Row& other) {
      return other.before.kind == timing.kind && other.before.name == timing.name;
    });
    if (row == rows.end()) {
      rows.push_back({{timing.kind, timing.name, {}}, timing});
    } else {
      row->after = timing;
    }
  }
  return rows;
}

double longest_of(const std::vector<Row>& rows, const std::string& kind) {
  double longest = 0;
  for (const Row& row : rows) {
    if (row.before.kind == kind)
      longest = std::max({longest, row.before.median(), row.after.median()});
  }
  return longest;
}

// `=` is time that both take, `+` is added and `-` is saved.
std::string bar(const Row& row, double longest) {
  const auto length = [&](const Timing& timing) {
    const double share = timing.median() > 0 ? timing.median() / longest : 0;
    return static_cast<size_t>(std::lround(share * kBarWidth));
  };
  const size_t before = length(row.before);
  const size_t after = length(row.after);
  std::string text(std::min(before, after), '=');
  text.resize(std::max(before, after), after > before ? '+' : '-');
  return text;
}

void print_row(const Row& row, double longest, bool changed) {
  std::printf("  %-12s%-24s%10.2f%10.2f", row.before.kind.c_str(), row.before.name.c_str(),
              row.before.median() * 1000, row.after.median() * 1000);
  if (row.before.median() > 0) {
    std::printf("%+8.1f%%", 100 * row.change() / row.before.median());
  } else {
    std::printf("%9s", row.before.seconds.empty() ? "new" : "");
  }
  const char* verdict = row.change() > 0 ? "SLOWER" : "faster";
  std::printf("  %-6s |%s\n", changed ? verdict : "", bar(row, longest).c_str());
}

// Work that only moved from one kernel to another is named, but is no slowdown.
bool compare_scene(const SceneResult& before, const SceneResult& after, double threshold) {
  const std::vector<Row> rows = rows_of(before, after);
  std::printf("\n%-38s%10s%10s%9s\n", before.name.c_str(), "before ms", "after ms", "change");
  bool slower = false;
  std::string kernels;
  for (const Row& row : rows) {
    const double longest = longest_of(rows, row.before.kind);
    const bool changed = has_changed(row, threshold, longest);
    print_row(row, longest, changed);
    if (!changed) continue;
    if (row.before.kind == kKernel) kernels += (kernels.empty() ? "" : ", ") + row.before.name;
    slower |= row.before.kind == kPhase && row.before.name != "prepare" && row.change() > 0;
  }
  if (!kernels.empty()) std::printf("  Kernels that changed: %s\n", kernels.c_str());
  return slower;
}

BenchResult read_comparable(const std::string& path) {
  BenchResult result = read_bench_result(path);
  if (result.scenes.empty()) throw Error(ErrorKind::File, path + " has no scenes");
  if (result.repeats < kFewestRepeats) {
    throw Error(ErrorKind::File, path +
                                     " has too few repeats to tell a change from noise; it needs " +
                                     std::to_string(kFewestRepeats));
  }
  return result;
}

const SceneResult& counterpart(const SceneResult& scene, const BenchResult& other,
                               const std::string& path) {
  const auto found = std::ranges::find(other.scenes, scene.name, &SceneResult::name);
  if (found == other.scenes.end()) throw Error(ErrorKind::File, path + " lacks " + scene.name);
  if (found->width != scene.width || found->height != scene.height ||
      found->samples != scene.samples) {
    throw Error(ErrorKind::File, path + " has " + scene.name + " at another size or sample count");
  }
  return *found;
}

void print_origin(const char* side, const BenchResult& result) {
  std::printf("%-8s%s, %s, %s%s%s\n", side, result.revision.c_str(), result.device_name.c_str(),
              result.toolkit.c_str(), result.driver.empty() ? "" : ", driver for ",
              result.driver.c_str());
}

int compare(const Arguments& arguments) try {
  if (!(arguments.threshold_percent >= 0)) {
    throw Error(ErrorKind::InvalidArgument, "--threshold must be at least 0");
  }
  const BenchResult before = read_comparable(arguments.before);
  const BenchResult after = read_comparable(arguments.after);
  print_origin("Before:", before);
  print_origin("After:", after);
  bool slower = false;
  for (const SceneResult& scene : after.scenes) {
    slower |= compare_scene(counterpart(scene, before, arguments.before), scene,
                            arguments.threshold_percent / 100);
  }
  std::printf("\n%s\n", slower ? "Slower." : "No slowdown.");
  return slower ? kExitSlower : 0;
} catch (const Error& error) {
  (void)std::fprintf(stderr, "Error: %s\n", error.what());
  return kExitCannotCompare;
}

}  // namespace

void add_compare_command(Command& bench) {
  const auto arguments = std::make_shared<Arguments>();
  Command command = bench.subcommand("compare", "Chart two results, and exit with 1 on a slowdown");
  command.required("BEFORE", arguments->before, "JSON from kiln bench");
  command.required("AFTER", arguments->after, "JSON from kiln bench");
  command.option("--threshold", arguments->threshold_percent,
                 "The smallest change that counts, in percent; the default is 5");
  command.on_run([arguments] { return compare(*arguments); });
}

}  // namespace kiln::cli
