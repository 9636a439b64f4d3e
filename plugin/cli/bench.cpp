// `kiln bench`: times the rendering of .kiln files.

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/stopwatch.h"
#include "engine/base/text.h"
#include "engine/compiler/plan.h"
#include "engine/session/session.h"
#include "plugin/cli/bench_compare.h"
#include "plugin/cli/bench_result.h"
#include "plugin/cli/bench_tracers.h"
#include "plugin/cli/overrides.h"
#include "plugin/src/version.h"

namespace kiln::cli {
namespace {

struct Arguments {
  std::vector<std::string> files;
  Overrides overrides;
  std::string repeats = "5";
  std::string output;
  std::string format;
};

bool wants_csv(const Arguments& arguments) {
  const auto is = [](const std::string& text, const char* word) {
    return lower_case(text) == word;
  };
  if (arguments.format.empty())
    return is(std::filesystem::path(arguments.output).extension().string(), ".csv");
  if (is(arguments.format, "csv") || is(arguments.format, "json"))
    return is(arguments.format, "csv");
  throw Error(ErrorKind::InvalidArgument,
              "--format is \"" + arguments.format + "\", but must be json or csv");
}

void record(SceneResult& result, const char* kind, const NamedTime& time, uint32_t repeat) {
  auto timing = std::ranges::find_if(result.timings, [&](const Timing& other) {
    return other.kind == kind && other.name == time.name;
  });
  if (timing == result.timings.end()) timing = result.timings.insert(timing, {kind, time.name, {}});
  timing->seconds.resize(repeat + 1);
  timing->seconds[repeat] += time.seconds;
}

SceneResult measure(Session& session, const std::string& path, const Arguments& arguments,
                    uint32_t repeats) {
  scene::Scene scene = arguments.overrides.load(path);
  scene::Settings& settings = scene.settings;
  settings.time_limit = 0;  // It would make every build equally fast.
  SceneResult result{.name = std::filesystem::path(path).filename().string(),
                     .width = settings.width,
                     .height = settings.height,
                     .samples = settings.samples,
                     .timings = {}};
  RenderListener silent;
  const auto render = [&](bool time_kernels) {
    return session.render(scene, {.picture_interval = -1, .time_kernels = time_kernels}, silent,
                          {});
  };

  render(false);  // Loads the kernels and warms the device up.
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    session.release();
    const Stopwatch stopwatch;
    const RenderStatistics plain = render(false);
    record(result, kPhase, {"total", stopwatch.seconds()}, repeat);
    record(result, kPhase, {"prepare", plain.prepare_seconds}, repeat);
    record(result, kPhase, {"render", plain.render_seconds}, repeat);
    for (const NamedTime& step : plain.preparation) record(result, kPreparation, step, repeat);
    // Timing the kernels slows them down, so it gets a render of its own.
    for (const NamedTime& kernel : render(true).kernels) record(result, kKernel, kernel, repeat);
    result.peak_device_bytes = plain.peak_device_bytes;
    (void)std::fprintf(
        stderr, "%s %u/%u: %.3f s to prepare, %.3f s to render, %.1f million paths a second\n",
        result.name.c_str(), repeat + 1, repeats, plain.prepare_seconds, plain.render_seconds,
        static_cast<double>(plain.paths) / plain.render_seconds / 1e6);
  }
  return result;
}

std::string kernel_compilers(const compiler::GpuTarget& target) {
  const auto plan =
      plan_kernels(compiler::Setup::from_environment(), target, compiler::all_stages());
  std::set<std::string> versions;
  for (const compiler::PlannedKernel& kernel : plan.kernels) {
    versions.insert((kernel.shipped ? kernel.shipped->recipe : kernel.recipe).compiler);
  }
  std::string text = "NVRTC";
  for (const std::string& version : versions) text += " " + version;
  return text;
}

BenchResult describe_setup(const DeviceInfo& device, uint32_t repeats) {
  BenchResult result{.kiln = version(),
                     .revision = revision(),
                     .device = device.id,
                     .device_name = device.name,
                     .driver = "",
                     .toolkit = KILN_HOST_COMPILER,
                     .repeats = repeats,
                     .scenes = {}};
  if (device.ordinal >= 0) {
    const int driver = list_devices().driver_version;
    result.driver =
        "CUDA " + std::to_string(driver / 1000) + "." + std::to_string(driver % 1000 / 10);
    result.toolkit = kernel_compilers({device.name, device.architecture, driver});
  }
  return result;
}

int bench(const Arguments& arguments) {
  if (arguments.files.empty()) throw Error(ErrorKind::InvalidArgument, "Name a .kiln file to time");
  const uint32_t repeats = whole_number(arguments.repeats, "--repeats");
  if (repeats == 0) throw Error(ErrorKind::InvalidArgument, "--repeats must be at least 1");
  const bool csv = wants_csv(arguments);
  // A wrong path must show now, and not after the other scenes were timed.
  for (const std::string& path : arguments.files) arguments.overrides.load(path);
  std::optional<AtomicFile> output;
  if (!arguments.output.empty()) output.emplace(arguments.output);

  Session session(arguments.overrides.device(), arguments.overrides.memory_limit(),
                  arguments.overrides.tracing());
  if (const std::string& why = session.device().why_cpu; !why.empty()) {
    (void)std::fprintf(stderr, "Rendering on the CPU: %s\n", why.c_str());
  }
  BenchResult result = describe_setup(session.device().info, repeats);
  for (const std::string& path : arguments.files) {
    SceneResult scene = measure(session, path, arguments, repeats);
    if (std::ranges::count(result.scenes, scene.name, &SceneResult::name) > 0) scene.name = path;
    result.scenes.push_back(std::move(scene));
  }

  const std::string text = csv ? to_csv(result) : to_json(result);
  if (!output)
    return std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0 ? kExitFailure : 0;
  output->write(std::as_bytes(std::span(text)));
  output->commit();
  return 0;
}

}  // namespace

void add_bench_command(Command& kiln) {
  const auto arguments = std::make_shared<Arguments>();
  Command command = kiln.subcommand("bench", "Time .kiln files, kernel by kernel");
  command.option("FILE", arguments->files, "The scenes");
  arguments->overrides.declare(command);
  command.option("-r,--repeats", arguments->repeats, "How often to time each; the default is 5");
  command.option("-o,--output", arguments->output, "The result's file, instead of standard output");
  command.option("--format", arguments->format, "json or csv; the default follows the file's name");
  command.on_run([arguments] { return bench(*arguments); });
  add_compare_command(command);
  add_tracers_command(command);
}

}  // namespace kiln::cli
