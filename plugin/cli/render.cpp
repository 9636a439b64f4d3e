#include <cstdio>

#include "plugin/cli/overrides.h"
#include "plugin/cli/picture_file.h"
#include "plugin/cli/progress_bar.h"
#include "plugin/src/frame.h"
#include "plugin/src/local_renderer.h"

namespace kiln::cli {
namespace {

struct Arguments {
  std::string file;
  std::string output;
  Overrides overrides;
  bool denoise = false;
  bool quiet = false;
};

class Collector : public plugin::Listener {
 public:
  Collector(const scene::Rect& frame, bool quiet)
      : frame_(frame), quiet_(quiet), rgba_(size_t{4} * frame.width * frame.height) {}

  void on_picture(const plugin::Picture& picture) override {
    plugin::paste(picture.passes.at(0).values.span(), picture.rect, rgba_, frame_, 4);
  }
  void on_progress(const Progress& progress) override {
    if (!quiet_) bar_.show(progress);
  }
  void on_warning(const std::string& message) override {
    bar_.clear();
    (void)std::fprintf(stderr, "Warning: %s\n", message.c_str());
  }

  void save(const std::string& path) {
    bar_.clear();
    write_picture(path, frame_.width, frame_.height, rgba_);
  }

 private:
  scene::Rect frame_;
  bool quiet_;
  std::vector<float> rgba_;
  ProgressBar bar_;
};

int render(const Arguments& arguments) {
  plugin::LocalRenderer renderer(arguments.overrides.device(), scene_memory());
  const scene::Scene scene = arguments.overrides.load(arguments.file);
  check_can_write_picture(arguments.output);
  const plugin::DeviceReport device = renderer.device();
  if (!device.why_cpu.empty() && !arguments.quiet) {
    (void)std::fprintf(stderr, "Rendering on the CPU: %s\n", device.why_cpu.c_str());
  }

  plugin::Request request;
  request.options.picture_interval = -1;
  request.denoising.enabled = arguments.denoise;
  request.denoising.use_gpu = device.architecture != 0;
  Collector collector(plugin::rendered_rect(scene.settings), arguments.quiet);
  const RenderStatistics statistics = renderer.render(scene, request, collector, {});
  collector.save(arguments.output);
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
  command.flag("--denoise", arguments->denoise, "Denoise with Open Image Denoise");
  command.flag("-q,--quiet", arguments->quiet, "Print only warnings and errors");
  command.on_run([arguments] { return render(*arguments); });
}

}  // namespace kiln::cli
