// `kiln bench tracers`: sets OptiX beside the software tracer, in a form to paste into a report.

#include "plugin/cli/bench_tracers.h"

#include <cstdio>
#include <filesystem>
#include <limits>

#include "engine/backend/open_device.h"
#include "engine/base/byte_sizes.h"
#include "engine/base/error.h"
#include "engine/diagnostics/doctor.h"
#include "engine/diagnostics/table.h"
#include "engine/diagnostics/tuner.h"
#include "engine/session/session.h"
#include "engine/session/tracing_choice.h"
#include "engine/session/trial_scene.h"
#include "plugin/cli/overrides.h"
#include "plugin/cli/trial_render.h"
#include "plugin/src/version.h"

namespace kiln::cli {
namespace {

using compiler::fixed;

struct Arguments {
  std::vector<std::string> files;
  Overrides overrides;
  std::string repeats = "3";
};

// Each time is that of the quickest repeat: whatever disturbs a run only adds time.
struct Measured {
  static constexpr double kNever = std::numeric_limits<double>::infinity();

  double prepare = kNever, render = kNever, tracing = kNever;
  uint64_t bytes = 0;
  RayTally tally;
  std::vector<float> picture;
};

// Generated materials would arrive at another moment in each run.
Measured measure(Session& session, const scene::Scene& scene, uint32_t repeats) {
  Measured made;
  ColourCollector collector;
  made.tally = session
                   .render(scene, {.picture_interval = -1, .counts_rays = true, .interprets = true},
                           collector, {})
                   .rays;
  made.picture = std::move(collector.picture);
  const auto render = [&](bool times) {
    RenderListener silent;
    return session.render(
        scene, {.picture_interval = -1, .time_kernels = times, .interprets = true}, silent, {});
  };
  for (uint32_t repeat = 0; repeat < repeats; ++repeat) {
    session.release();
    const RenderStatistics plain = render(false);
    double tracing = 0;
    for (const NamedTime& kernel : render(true).kernels)
      tracing += kernel.name.starts_with("trace_") ? kernel.seconds : 0;
    made.prepare = std::min(made.prepare, plain.prepare_seconds);
    made.render = std::min(made.render, plain.render_seconds);
    made.tracing = std::min(made.tracing, tracing);
    made.bytes = plain.peak_device_bytes;
  }
  session.release();
  return made;
}

void print_row(const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) std::printf("| %s ", cell.c_str());
  std::printf("|\n");
  (void)std::fflush(stdout);
}

void print_scene(const std::string& name, const scene::Settings& settings, const Measured& software,
                 const Measured& hardware) {
  const auto both = [&](double Measured::* seconds) {
    return fixed(software.*seconds, 3) + " / " + fixed(hardware.*seconds, 3);
  };
  const auto for_each_ray = [&](uint64_t count) {
    return fixed(double(count) / double(std::max<uint64_t>(hardware.tally.rays, 1)), 3);
  };
  print_row(
      {name + ", " + std::to_string(settings.width) + "x" + std::to_string(settings.height) + "x" +
           std::to_string(settings.samples),
       both(&Measured::prepare), both(&Measured::render), both(&Measured::tracing),
       fixed((software.prepare + software.render) / (hardware.prepare + hardware.render), 2),
       std::to_string(software.bytes >> 20) + " / " + std::to_string(hardware.bytes >> 20),
       for_each_ray(hardware.tally.any_hits), for_each_ray(hardware.tally.traversals),
       fixed(100 * compiler::picture_difference(software.picture, hardware.picture), 2) + "%"});
}

DeviceInfo print_heading(const Overrides& overrides) {
  const DeviceChoice choice = choose_device(overrides.device());
  const DeviceInfo& gpu = choice.info;
  if (gpu.ordinal < 0)
    throw Error(ErrorKind::Device, "Only a GPU has two tracers. " + choice.why_cpu);
  const TracingTrial trial = run_trial(*open_device(gpu), {});
  remember_trial(gpu, trial);
  std::printf("Kiln %s (%s) on %s, sm_%d, %s. Driver %s.\n", version(), revision(),
              gpu.name.c_str(), gpu.architecture, size_text(gpu.memory_bytes).c_str(),
              compiler::driver_text(list_devices().driver_version).c_str());
  std::printf(
      "The trial traced %.0f million rays a second in software and %.0f with OptiX, so auto "
      "takes %s.\nPairs are software / OptiX.\n\n",
      1e-6 / trial.software_seconds, 1e-6 / trial.hardware_seconds,
      trial.is_hardware_faster() ? "OptiX" : "software");
  const std::vector<std::string> columns = {
      "Scene", "Prepare, s",          "Render, s",        "Tracing, s", "Speed-up",
      "MiB",   "Any-hit calls a ray", "Traversals a ray", "Difference"};
  print_row(columns);
  print_row(std::vector<std::string>(columns.size(), "---"));
  return gpu;
}

int compare_tracers(const Arguments& arguments) {
  const Overrides& overrides = arguments.overrides;
  const uint32_t repeats = whole_number(arguments.repeats, "--repeats");
  if (repeats == 0) throw Error(ErrorKind::InvalidArgument, "--repeats must be at least 1");
  // A wrong path must show now, and not after the other scenes were timed.
  for (const std::string& path : arguments.files) overrides.load(path);

  const DeviceInfo gpu = print_heading(overrides);
  Session software(gpu.id, overrides.memory_limit(), Tracing::Software);
  Session hardware(gpu.id, overrides.memory_limit(), Tracing::Hardware);
  const auto compare = [&](const std::string& name, scene::Scene scene) {
    scene.settings.time_limit = 0;
    const Measured first = measure(software, scene, repeats);
    print_scene(name, scene.settings, first, measure(hardware, scene, repeats));
  };
  if (arguments.files.empty()) compare("Built-in", overrides.apply(trial_scene()));
  for (const std::string& path : arguments.files)
    compare(std::filesystem::path(path).stem().string(), overrides.load(path));
  return 0;
}

}  // namespace

void add_tracers_command(Command& bench) {
  const auto arguments = std::make_shared<Arguments>();
  Command command =
      bench.subcommand("tracers", "Compare OptiX with the software tracer on this GPU");
  command.option("FILE", arguments->files, "The scenes; the default is a built-in one");
  arguments->overrides.declare(command);
  command.option("-r,--repeats", arguments->repeats, "How often to time each; the default is 3");
  command.on_run([arguments] { return compare_tracers(*arguments); });
}

}  // namespace kiln::cli
