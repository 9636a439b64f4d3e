#pragma once

#include <string>

#include "engine/base/stopwatch.h"
#include "engine/schedule/report.h"

namespace kiln::cli {

// On standard error: a bar for a terminal, and otherwise a line now and then for a log.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar() { clear(); }
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(const Progress& progress);
  void clear();  // Before printing anything else.

 private:
  bool on_terminal_;
  std::string activity_;
  std::string line_;
  Stopwatch since_shown_;
};

}  // namespace kiln::cli
