// Writes the results of `kiln bench` as JSON or CSV, and reads them back.

#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "plugin/cli/bench_result.h"

namespace kiln::cli {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kFormat = "kiln-bench";
constexpr int kVersion = 1;

// The apostrophe keeps a spreadsheet from running a name as a formula.
std::string csv_text(const std::string& text) {
  std::ostringstream field;
  field << std::quoted((text.find_first_of("=+-@\t\r") == 0 ? "'" : "") + text, '"', '"');
  return field.str();
}

SceneResult scene_from(const Json& json) {
  SceneResult scene{.name = json.at("name"),
                    .width = json.at("width"),
                    .height = json.at("height"),
                    .samples = json.at("samples"),
                    .timings = {}};
  for (const Json& timing : json.at("timings")) {
    scene.timings.push_back({timing.at("kind"), timing.at("name"), timing.at("seconds")});
  }
  return scene;
}

}  // namespace

std::string to_json(const BenchResult& result) {
  Json scenes = Json::array();
  for (const SceneResult& scene : result.scenes) {
    Json timings = Json::array();
    for (const Timing& timing : scene.timings) {
      timings.push_back({{"kind", timing.kind},
                         {"name", timing.name},
                         {"median", timing.median()},
                         {"deviation", timing.deviation()},
                         {"seconds", timing.seconds}});
    }
    scenes.push_back({{"name", scene.name},
                      {"width", scene.width},
                      {"height", scene.height},
                      {"samples", scene.samples},
                      {"peak_device_bytes", scene.peak_device_bytes},
                      {"timings", timings}});
  }
  const Json json = {{"format", kFormat},         {"version", kVersion},
                     {"kiln", result.kiln},       {"revision", result.revision},
                     {"device", result.device},   {"device_name", result.device_name},
                     {"driver", result.driver},   {"toolkit", result.toolkit},
                     {"repeats", result.repeats}, {"scenes", scenes}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string to_csv(const BenchResult& result) {
  std::ostringstream csv;
  csv << "version,revision,device_name,driver,toolkit,scene,width,height,samples,kind,name,repeats,"
         "median,deviation,min,max\n";
  for (const SceneResult& scene : result.scenes) {
    for (const Timing& timing : scene.timings) {
      csv << kVersion << ',';
      for (const std::string& text :
           {result.revision, result.device_name, result.driver, result.toolkit, scene.name}) {
        csv << csv_text(text) << ',';
      }
      const auto [least, most] = std::ranges::minmax(timing.seconds);
      csv << scene.width << ',' << scene.height << ',' << scene.samples << ',' << timing.kind << ','
          << csv_text(timing.name) << ',' << timing.seconds.size() << ',' << timing.median() << ','
          << timing.deviation() << ',' << least << ',' << most << '\n';
    }
  }
  return csv.str();
}

BenchResult read_bench_result(const std::string& path) try {
  const Json json = Json::parse(read_file(path));
  if (json.at("format") != kFormat) throw Error(ErrorKind::File, path + " is not from kiln bench");
  if (json.at("version") != kVersion) throw Error(ErrorKind::File, path + " needs a newer Kiln");
  BenchResult result{.kiln = json.at("kiln"),
                     .revision = json.at("revision"),
                     .device = json.at("device"),
                     .device_name = json.at("device_name"),
                     .driver = json.at("driver"),
                     .toolkit = json.at("toolkit"),
                     .repeats = json.at("repeats"),
                     .scenes = {}};
  for (const Json& scene : json.at("scenes")) result.scenes.push_back(scene_from(scene));
  return result;
} catch (const Json::exception& error) {
  throw Error(ErrorKind::File, path + " is not the JSON that kiln bench writes: " + error.what());
}

}  // namespace kiln::cli
