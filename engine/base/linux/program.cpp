#include "engine/base/program.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace kiln {

// Started through the loader, it would bear that name.
void set_up_program(const char* name) { prctl(PR_SET_NAME, name); }

bool errors_go_to_terminal() { return isatty(STDERR_FILENO) != 0; }

void trim_heap() { malloc_trim(0); }

}  // namespace kiln
