# Runs at every build, so that the revision is right after a checkout. It rewrites OUTPUT only
# when the text changes.
set(revision "")
if(EXISTS "${SOURCE}/.git")
  execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
    WORKING_DIRECTORY "${SOURCE}" OUTPUT_VARIABLE revision OUTPUT_STRIP_TRAILING_WHITESPACE
    ERROR_QUIET)
endif()
if(NOT revision)
  set(revision unknown)
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "plugin/src/version.h"

const char* kiln::version() { return "@VERSION@"; }
const char* kiln::revision() { return "@revision@"; }
]] @ONLY)
