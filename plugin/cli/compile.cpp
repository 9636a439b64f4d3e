// `kiln compile`: the child process in which NVRTC compiles one kernel.

#include "engine/compiler/compile_process.h"
#include "plugin/cli/command.h"

namespace kiln::cli {

void add_compile_command(Command& kiln) {
  Command compile = kiln.subcommand("compile", "Compile one kernel for another Kiln process");
  compile.hide();
  compile.on_run([] {
    compiler::serve_compile_job();
    return 0;
  });
}

}  // namespace kiln::cli
