// `kiln denoise`: denoises the frames of an animation in order, each with the help of the last.

#include <cstdio>
#include <ranges>
#include <set>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/paths.h"
#include "plugin/cli/denoise_frame.h"
#include "plugin/cli/frame_files.h"
#include "plugin/cli/overrides.h"

namespace kiln::cli {
namespace {

struct Arguments {
  std::vector<std::string> frames;
  std::string output;
  std::optional<std::string> start, end;
  std::string step = "1";
  std::string device;
  std::string library;
  bool optix = false;
  bool quiet = false;
};

void check_that_no_input_is_lost(const std::vector<FrameFiles>& sequences,
                                 const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> inputs;
  for (const FrameFiles& sequence : sequences)
    std::ranges::copy(std::views::values(sequence.by_number), std::back_inserter(inputs));
  std::set<std::filesystem::path> resolved;
  for (const std::filesystem::path& input : inputs)
    resolved.insert(resolved_path(input).value_or(input));
  for (const std::filesystem::path& input : inputs) {
    const std::filesystem::path output = folder / input.filename();
    if (is_same_file(input, output) || resolved.contains(resolved_path(output).value_or(output))) {
      throw Error(ErrorKind::File, "Cannot write " + output.string() +
                                       ": it is one of the frames. Choose another folder");
    }
  }
}

plugin::Denoising settings_of(const Arguments& arguments, const DeviceInfo& device) {
  plugin::Denoising settings;
  settings.library = typed_path(arguments.library).string();
  settings.use_gpu = device.ordinal >= 0;
  settings.temporal = true;
  if (arguments.optix) settings.denoiser = plugin::DenoiserKind::Optix;
  return settings;
}

// A frame that is missing or damaged is named, and the others are still denoised.
class Job {
 public:
  Job(const Arguments& arguments, const DeviceInfo& device)
      : arguments_(arguments),
        step_(whole_number(arguments.step, "--step")),
        settings_(settings_of(arguments, device)),
        denoisers_(device),
        denoiser_(denoisers_, settings_, plugin::PassDenoiser::Use::Frame, warn, {}) {
    if (step_ == 0) throw Error(ErrorKind::InvalidArgument, "--step must be at least 1");
  }

  void denoise(const FrameFiles& sequence, const std::filesystem::path& folder) {
    const auto& files = sequence.by_number;
    const auto bound = [](const auto& given, const char* option, int64_t found) {
      return given ? int64_t{whole_number(*given, option)} : found;
    };
    const int64_t start = bound(arguments_.start, "--start", files.begin()->first);
    const int64_t end = bound(arguments_.end, "--end", files.rbegin()->first);
    if (start > end) {
      throw Error(ErrorKind::InvalidArgument, "The first frame, " + std::to_string(start) +
                                                  ", comes after the last, " + std::to_string(end));
    }
    int64_t expected = start;
    std::optional<int64_t> last_done;
    for (const auto& [number, file] : files) {
      if (number < start || number > end || (number - start) % step_ != 0) continue;
      name_missing(sequence, expected, number - step_);
      expected = number + step_;
      if (denoise_file(file, folder / file.filename(), last_done == number - 1)) last_done = number;
    }
    name_missing(sequence, expected, end - (end - start) % step_);
  }

  bool has_failed() const { return has_failed_; }

 private:
  static void warn(const std::string& text) {
    (void)std::fprintf(stderr, "Warning: %s\n", text.c_str());
  }

  void fail(const std::string& text) {
    has_failed_ = true;
    (void)std::fprintf(stderr, "Error: %s\n", text.c_str());
  }

  void name_missing(const FrameFiles& sequence, int64_t first, int64_t last) {
    const std::string from = std::to_string(first), of = " of " + sequence.pattern;
    if (first == last) fail("Frame " + from + of + " is missing");
    if (first < last) fail("Frames " + from + " to " + std::to_string(last) + of + " are missing");
  }

  bool denoise_file(const std::filesystem::path& input, const std::filesystem::path& output,
                    bool is_next) try {
    exr::rewrite(input, passes_to_denoise(), output, [&](const exr::Frame& frame) {
      const bool has_same_camera = std::exchange(camera_, frame.camera) == frame.camera;
      settings_.follows = is_next && has_same_camera;
      denoise_frame(frame, denoiser_, settings_);
      if (!denoiser_.is_available()) {
        throw Error(ErrorKind::Device,
                    "There is no denoiser. Name Blender's folder of libraries with --library");
      }
    });
    if (!arguments_.quiet) std::printf("Saved %s\n", output.string().c_str());
    return true;
  } catch (const Error& error) {
    if (error.kind() != ErrorKind::File) throw;
    fail(input.string() + " is not denoised: " + error.what());
    return false;
  }

  const Arguments& arguments_;
  int64_t step_;
  std::string camera_;
  bool has_failed_ = false;
  plugin::Denoising settings_;
  plugin::Denoisers denoisers_;
  plugin::PassDenoiser denoiser_;
};

int denoise(const Arguments& arguments) {
  const std::vector<FrameFiles> sequences = find_frames(arguments.frames);
  const std::filesystem::path folder = typed_path(arguments.output);
  check_that_no_input_is_lost(sequences, folder);
  Job job(arguments, choose_device(arguments.device).info);
  if (!make_writable_folder(folder))
    throw Error(ErrorKind::File, "Cannot write into the folder " + folder.string());
  for (const FrameFiles& sequence : sequences) job.denoise(sequence, folder);
  return job.has_failed() ? kExitFailure : 0;
}

}  // namespace

void add_denoise_command(Command& kiln) {
  const auto arguments = std::make_shared<Arguments>();
  Command command = kiln.subcommand("denoise", "Denoise an animation so that it flickers less");
  command.required("FRAMES", arguments->frames,
                   "Multilayer OpenEXR files, their folder, or a pattern such as shot_####.exr");
  command.required("-o,--output", arguments->output, "The folder for the denoised frames");
  command.option("-s,--start", arguments->start, "The first frame; the default is the first found");
  command.option("-e,--end", arguments->end, "The last frame; the default is the last found");
  command.option("-j,--step", arguments->step, "The step from frame to frame; the default is 1");
  command.option("-d,--device", arguments->device,
                 "auto, cpu, cuda or cuda:N; the default is KILN_DEVICE, else auto");
  command.option("--library", arguments->library,
                 "Open Image Denoise's library or its folder, such as Blender's lib");
  command.flag("--optix", arguments->optix, "Use OptiX's denoiser in place of Open Image Denoise");
  command.flag("-q,--quiet", arguments->quiet, "Print only warnings and errors");
  command.on_run([arguments] { return denoise(*arguments); });
}

}  // namespace kiln::cli
