#include "engine/compiler/launch_settings.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "engine/base/error.h"
#include "engine/compiler/architecture.h"

namespace kiln::compiler {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kFormat = 1;

[[noreturn]] void reject(const std::string& why) { throw Error(ErrorKind::File, why); }

int checked(const std::string& name, const Json& value, int least, int most, int step) {
  if (!value.is_number_integer() || value < least || value > most || value.get<int>() % step != 0) {
    reject(name + " must be from " + std::to_string(least) + " to " + std::to_string(most) +
           (step > 1 ? " in steps of " + std::to_string(step) : "") + ", not " + value.dump());
  }
  return value;
}

bool is_stage(const std::string& name) {
  return std::ranges::any_of(kernel::kStages, [&](auto& stage) { return name == stage.name; });
}

}  // namespace

LaunchSettings declared_settings(kernel::Stage stage) {
  return {kernel::info(stage).threads, kernel::info(stage).max_registers};
}

LaunchTable::LaunchTable(std::string_view json, const std::string& origin) try {
  const Json table = Json::parse(json, nullptr, true, /*ignore_comments=*/true);
  if (table.at("format") != kFormat) reject("its format is not " + std::to_string(kFormat));
  for (const auto& [name, given] : table.at("architectures").items()) {
    const std::vector<CodeType> named = parse_architectures(name).named;
    if (named.empty()) reject("'" + name + "' names no architecture");
    Section section{given.value("source", ""), {}};
    for (const auto& [stage, values] : given.at("kernels").items()) {
      // A measured section may be from a release with other kernels; it is ignored as stale.
      if (section.source_digest.empty() && !is_stage(stage)) reject("there is no kernel " + stage);
      Row& row = section.rows[stage];
      for (const auto& [key, value] : values.items()) {
        const std::string what = stage + "'s " + key;
        if (key == "threads") {
          row.threads = checked(what, value, 32, 1024, 32);
        } else if (key == "max_registers") {
          row.max_registers = checked(what, value, 24, 255, 1);
        } else if (key == "shared_carveout") {
          row.shared_carveout = checked(what, value, -1, 100, 1);
        } else {
          reject(what + " is none of threads, max_registers and shared_carveout");
        }
      }
    }
    for (const CodeType& code : named) sections_[code.architecture] = section;
  }
} catch (const std::exception& error) {
  reject("The launch settings in " + origin + " cannot be used: " + error.what());
}

bool LaunchTable::is_stale(int architecture, const std::string& source_digest) const {
  const auto section = sections_.find(architecture);
  return section != sections_.end() && !section->second.source_digest.empty() &&
         section->second.source_digest != source_digest;
}

LaunchSettings LaunchTable::apply(LaunchSettings base, int architecture, kernel::Stage stage,
                                  const std::string& source_digest) const {
  const auto section = sections_.find(architecture);
  if (section == sections_.end() || is_stale(architecture, source_digest)) return base;
  const auto row = section->second.rows.find(kernel::info(stage).name);
  if (row == section->second.rows.end()) return base;
  return {row->second.threads.value_or(base.threads),
          row->second.max_registers.value_or(base.max_registers),
          row->second.shared_carveout.value_or(base.shared_carveout)};
}

void LaunchTable::set(int architecture, const StageSettings& settings,
                      const std::string& source_digest) {
  Section& section = sections_[architecture] = {source_digest, {}};
  for (const auto& [stage, chosen] : settings) {
    section.rows[kernel::info(stage).name] = {chosen.threads, chosen.max_registers,
                                              chosen.shared_carveout};
  }
}

std::string LaunchTable::to_json() const {
  Json table = {{"format", kFormat}, {"architectures", Json::object()}};
  for (const auto& [architecture, section] : sections_) {
    Json& out = table["architectures"][CodeType{architecture}.name()];
    if (!section.source_digest.empty()) out["source"] = section.source_digest;
    out["kernels"] = Json::object();
    for (const auto& [stage, row] : section.rows) {
      Json& values = out["kernels"][stage] = Json::object();
      if (row.threads) values["threads"] = *row.threads;
      if (row.max_registers) values["max_registers"] = *row.max_registers;
      if (row.shared_carveout) values["shared_carveout"] = *row.shared_carveout;
    }
  }
  return table.dump(2) + "\n";
}

}  // namespace kiln::compiler
