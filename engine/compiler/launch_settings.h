#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "kernel/data/stage.h"

namespace kiln::compiler {

struct LaunchSettings {
  int threads = 0;
  int max_registers = 0;
  int shared_carveout = -1;  // Preferred percentage of shared memory; -1 is the driver's.
  bool operator==(const LaunchSettings&) const = default;
};

using StageSettings = std::map<kernel::Stage, LaunchSettings>;

// The block size and register budget of stages.def.
LaunchSettings declared_settings(kernel::Stage stage);

// A table of settings by architecture and stage: launch_defaults.json, or a tuning file.
class LaunchTable {
 public:
  LaunchTable() = default;
  // Throws Error, naming `origin`, if the text is no such table.
  LaunchTable(std::string_view json, const std::string& origin);

  // `base` with whatever the table changes. Settings that were measured with other kernel source
  // do not apply.
  LaunchSettings apply(LaunchSettings base, int architecture, kernel::Stage stage,
                       const std::string& source_digest) const;
  bool is_stale(int architecture, const std::string& source_digest) const;

  void set(int architecture, const StageSettings& settings, const std::string& source_digest);
  std::string to_json() const;

 private:
  struct Row {
    std::optional<int> threads;
    std::optional<int> max_registers;
    std::optional<int> shared_carveout;
  };
  struct Section {
    std::string source_digest;  // Empty for any.
    std::map<std::string, Row> rows;
  };
  std::map<int, Section> sections_;
};

}  // namespace kiln::compiler
