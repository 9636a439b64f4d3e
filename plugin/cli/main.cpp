#include "engine/base/files.h"
#include "engine/base/program.h"
#include "plugin/cli/command.h"

namespace kiln::cli {
namespace {

void add_commands([[maybe_unused]] Command& kiln) {
#define COMMAND(name) add_##name##_command(kiln);
#include "plugin/cli/commands.def"
#undef COMMAND
}

}  // namespace
}  // namespace kiln::cli

int main(int count, char** arguments) {
  kiln::set_up_program("kiln");
  kiln::remove_partial_files_on_signals();
  return kiln::cli::run_command_line(count, arguments, kiln::cli::add_commands);
}
