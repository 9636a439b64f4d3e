// `kiln merge`: joins renders of different samples of one frame.

#include <cstdio>
#include <memory>

#include "engine/base/error.h"
#include "engine/base/paths.h"
#include "engine/exr/exr_files.h"
#include "plugin/cli/command.h"
#include "plugin/cli/picture_file.h"

namespace kiln::cli {
namespace {

struct Arguments {
  std::vector<std::string> parts;
  std::string output;
  bool force = false;
};

int merge(const Arguments& arguments) {
  if (!has_extension(arguments.output, ".exr"))
    throw Error(ErrorKind::File, "Cannot write " + arguments.output + ": it must end in .exr");
  for (const std::string& part : arguments.parts) {
    // As when a pattern such as *.exr is used a second time.
    if (is_same_file(part, arguments.output))
      throw Error(ErrorKind::File, "Cannot write " + arguments.output + ": it is one of the parts");
  }
  const std::string warning = exr::merge(arguments.parts, arguments.force, arguments.output);
  if (!warning.empty()) (void)std::fprintf(stderr, "Warning: %s\n", warning.c_str());
  std::printf("Saved %s, from %zu parts\n", arguments.output.c_str(), arguments.parts.size());
  return 0;
}

}  // namespace

void add_merge_command(Command& kiln) {
  const auto arguments = std::make_shared<Arguments>();
  Command command = kiln.subcommand("merge", "Join renders of different samples of one frame");
  command.required("PARTS", arguments->parts, "OpenEXR files, from Blender or kiln render");
  command.required("-o,--output", arguments->output, "The OpenEXR file to write");
  command.flag("--force", arguments->force, "Also join parts whose scenes differ");
  command.on_run([arguments] { return merge(*arguments); });
}

}  // namespace kiln::cli
