#include "engine/diagnostics/tuner.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/base/error.h"

namespace kiln::compiler {
namespace {

constexpr double kLeastGain = 0.02;    // Less may be the timer's noise.
constexpr double kLeastShare = 0.005;  // Of the render's time; a kernel below it is left alone.
constexpr int kRegistersPerBlock = 65536;
// The most registers at each level of occupancy.
constexpr int kRegisterCaps[] = {32, 40, 48, 56, 64, 72, 80, 96, 128, 168, 255};

struct Change {
  std::string name;
  std::function<void(LaunchSettings&)> apply;
};

int stepped_cap(int registers, int steps) {
  const auto index = std::ranges::lower_bound(kRegisterCaps, registers) - kRegisterCaps + steps;
  return kRegisterCaps[std::clamp<ptrdiff_t>(index, 0, std::ssize(kRegisterCaps) - 1)];
}

std::vector<std::vector<Change>> rounds() {
  std::vector<std::vector<Change>> all(3);
  for (const int steps : {-2, -1, 1, 2}) {
    all[0].push_back({"register caps " + std::to_string(std::abs(steps)) + " level(s) " +
                          (steps < 0 ? "lower" : "higher"),
                      [=](LaunchSettings& settings) {
                        settings.max_registers = stepped_cap(settings.max_registers, steps);
                      }});
  }
  for (const int threads : {64, 128, 256, 512}) {
    all[1].push_back({"blocks of " + std::to_string(threads) + " threads",
                      [=](LaunchSettings& settings) { settings.threads = threads; }});
  }
  for (const int percent : {0, 50, 100}) {
    all[2].push_back({std::to_string(percent) + "% of the cache as shared memory",
                      [=](LaunchSettings& settings) { settings.shared_carveout = percent; }});
  }
  return all;
}

double seconds_of(const Trial& trial, kernel::Stage stage) {
  const auto found = trial.seconds.find(kernel::info(stage).name);
  return found == trial.seconds.end() ? 0 : found->second;
}

StageSettings changed(StageSettings all, const Change& change, const Trial& first) {
  for (auto& [stage, settings] : all) {
    LaunchSettings tried = settings;
    change.apply(tried);
    if (seconds_of(first, stage) >= kLeastShare * first.total_seconds() &&
        tried.threads * tried.max_registers <= kRegistersPerBlock) {
      settings = tried;
    }
  }
  return all;
}

}  // namespace

double Trial::total_seconds() const {
  double total = 0;
  for (const auto& [name, time] : seconds) total += time;
  return total;
}

double picture_difference(const std::vector<float>& first, const std::vector<float>& second) {
  constexpr double kInfinite = std::numeric_limits<double>::infinity();
  if (first.size() != second.size()) return kInfinite;
  const auto compress = [](double value) { return value / (1 + std::abs(value)); };
  double difference = 0;
  double sum = 0;
  for (size_t index = 0; index < first.size(); ++index) {
    difference += std::abs(compress(first[index]) - compress(second[index]));
    sum += std::abs(compress(first[index]));
  }
  if (!std::isfinite(difference)) return kInfinite;
  return difference == 0 ? 0 : difference / sum;
}

Tuning tune(const StageSettings& start, const std::function<Trial(const StageSettings&)>& render,
            const std::function<void(const std::string&)>& status) {
  status("Timing the default settings");
  const Trial first = render(start);
  const auto render_same = [&](const StageSettings& settings) {
    Trial trial = render(settings);
    if (picture_difference(first.picture, trial.picture) <= kSamePicture) return trial;
    throw Error(ErrorKind::Device, "The settings change the picture");
  };

  StageSettings best = start;
  std::map<kernel::Stage, double> time_to_beat;
  for (const auto& [stage, settings] : start) {
    time_to_beat[stage] = seconds_of(first, stage) * (1 - kLeastGain);
  }
  for (const std::vector<Change>& round : rounds()) {
    const StageSettings base = best;
    std::map<kernel::Stage, double> fastest = time_to_beat;
    for (const Change& change : round) {
      const StageSettings tried = changed(base, change, first);
      if (tried == base) continue;
      status("Trying " + change.name);
      try {
        const Trial trial = render_same(tried);
        for (const auto& [stage, settings] : tried) {
          if (settings == base.at(stage) || seconds_of(trial, stage) >= fastest[stage]) continue;
          best[stage] = settings;
          fastest[stage] = seconds_of(trial, stage);
          time_to_beat[stage] = fastest[stage] * (1 - kLeastGain);
        }
      } catch (const Error& error) {
        if (error.kind() == ErrorKind::Cancelled) throw;
        status(std::string("Passed over: ") + error.what());
      }
    }
  }

  // The GPU's clock drifts as it warms, so the two are timed side by side.
  status("Checking the winners");
  Tuning tuning{best, render_same(start), render_same(best)};
  if (tuning.after.total_seconds() < tuning.before.total_seconds()) return tuning;
  return {start, tuning.before, tuning.before};
}

}  // namespace kiln::compiler
