#include "plugin/cli/progress_bar.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "engine/base/program.h"

namespace kiln::cli {
namespace {

constexpr size_t kBarWidth = 24;

std::string describe(const Progress& progress, bool with_bar) {
  if (progress.phase != Phase::Rendering) return progress.activity;
  const double fraction = std::clamp(progress.fraction, 0.0, 1.0);
  std::string line;
  if (with_bar) {
    const auto done = static_cast<size_t>(fraction * kBarWidth);
    line = "[" + std::string(done, '#') + std::string(kBarWidth - done, '-') + "] ";
  }
  line += std::to_string(static_cast<int>(fraction * 100)) + "%";
  if (progress.seconds_left >= 0)
    line += " | " + std::to_string(std::lround(progress.seconds_left)) + " s left";
  if (!progress.activity.empty()) line += " | " + progress.activity;
  return line + " | Sample " + std::to_string(progress.sample) + "/" +
         std::to_string(progress.sample_count);
}

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(errors_go_to_terminal()) {}

void ProgressBar::show(const Progress& progress) {
  const bool is_news = progress.activity != activity_ || progress.fraction >= 1;
  if (!is_news && since_shown_.seconds() < (on_terminal_ ? 0.1 : 2)) return;
  const std::string line = describe(progress, on_terminal_);
  if (line == line_) return;
  // Wrapping is off while the bar is drawn, so that a narrow terminal keeps it on one line.
  (void)std::fprintf(stderr, on_terminal_ ? "\r\x1b[K\x1b[?7l%s\x1b[?7h" : "%s\n", line.c_str());
  line_ = line;
  activity_ = progress.activity;
  since_shown_ = {};
}

void ProgressBar::clear() {
  if (on_terminal_ && !line_.empty()) (void)std::fputs("\r\x1b[K", stderr);
  line_.clear();
}

}  // namespace kiln::cli
