// `kiln render`: renders a .kiln file to a picture.

#include <cstdio>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/paths.h"
#include "engine/scene/check_fields.h"
#include "plugin/cli/overrides.h"
#include "plugin/cli/picture_file.h"
#include "plugin/cli/progress_bar.h"
#include "plugin/src/local_renderer.h"

namespace kiln::cli {
namespace {

struct Arguments {
  std::string file;
  std::string output;
  Overrides overrides;
  std::string checkpoint;
  double checkpoint_seconds = RenderOptions().checkpoint_seconds;
  bool denoise = false;
  bool steer = false;
  bool strict = false;
  bool quiet = false;
};

class Collector : public plugin::Listener {
 public:
  Collector(const scene::Scene& scene, const Arguments& arguments)
      : scene_(scene), arguments_(arguments), store_(plugin::rendered_rect(scene.settings)) {}

  void on_picture(const plugin::Picture& picture) override {
    Tile tile = {picture.rect, picture.samples, picture.finished, {}};
    for (const plugin::Pass& pass : picture.passes)
      tile.passes.push_back({pass.name, pass.channels, pass.values.span()});
    store_.add(tile);
  }
  void on_progress(const Progress& progress) override {
    if (!arguments_.quiet) bar_.show(progress);
  }
  void on_warning(const std::string& message) override {
    bar_.clear();
    if (arguments_.strict) throw Error(ErrorKind::InvalidArgument, "--strict: " + message);
    (void)std::fprintf(stderr, "Warning: %s\n", message.c_str());
  }

  void save() {
    bar_.clear();
    write_picture(arguments_.output, store_, scene_);
  }

 private:
  const scene::Scene& scene_;
  const Arguments& arguments_;
  plugin::FrameStore store_;
  ProgressBar bar_;
};

void check_checkpoint(const Arguments& arguments) {
  scene::check_number("The command", "--checkpoint-seconds", arguments.checkpoint_seconds,
                      {0, scene::kAny});
  if (!arguments.checkpoint.empty() && is_same_file(arguments.checkpoint, arguments.output))
    throw Error(ErrorKind::InvalidArgument, "--checkpoint and --output name the same file");
}

int render(const Arguments& arguments) {
  check_checkpoint(arguments);
  plugin::LocalRenderer renderer(arguments.overrides.device(), arguments.overrides.memory_limit(),
                                 arguments.overrides.tracing(), scene_memory());
  const scene::Scene scene = arguments.overrides.load(arguments.file);
  check_can_write_picture(arguments.output);
  const plugin::DeviceReport device = renderer.device({});
  if (!device.why_cpu.empty() && !arguments.quiet) {
    (void)std::fprintf(stderr, "Rendering on the CPU: %s\n", device.why_cpu.c_str());
  }

  plugin::Request request;
  request.options.picture_interval = -1;
  request.options.checkpoint_path = typed_path(arguments.checkpoint).string();
  request.options.checkpoint_seconds = arguments.checkpoint_seconds;
  request.denoising.enabled = arguments.denoise || arguments.steer;
  request.denoising.steers_sampling = arguments.steer;
  request.denoising.use_gpu = device.architecture != 0;
  Collector collector(scene, arguments);
  const RenderStatistics statistics = renderer.render(scene, request, collector, {});
  collector.save();
  if (!arguments.quiet) {
    std::printf("Saved %s: %.2f s to prepare and %.2f s to render on %s\n",
                arguments.output.c_str(), statistics.prepare_seconds, statistics.render_seconds,
                device.name.c_str());
  }
  return 0;
}

}  // namespace

void add_render_command(Command& kiln) {
  const auto arguments = std::make_shared<Arguments>();
  Command command = kiln.subcommand("render", "Render a .kiln file");
  command.required("FILE", arguments->file, "The scene, as the Blender add-on exports it");
  command.required("-o,--output", arguments->output, "The picture: .exr, .png, .pfm and others");
  arguments->overrides.declare(command);
  command.option("--checkpoint", arguments->checkpoint,
                 "A file that keeps the samples so far, and that a later render goes on from");
  command.option("--checkpoint-seconds", arguments->checkpoint_seconds,
                 "The time between writes of the checkpoint; the default is 60");
  command.flag("--strict", arguments->strict, "Fail at the first warning");
  command.flag("--denoise", arguments->denoise, "Denoise with Open Image Denoise");
  command.flag("--steer-by-denoiser", arguments->steer,
               "Denoise, and spend the samples where the denoised picture is uncertain");
  command.flag("-q,--quiet", arguments->quiet, "Print only warnings and errors");
  command.on_run([arguments] { return render(*arguments); });
}

}  // namespace kiln::cli
