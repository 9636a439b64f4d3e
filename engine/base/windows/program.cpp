#include "engine/base/program.h"

#include <fcntl.h>
#include <io.h>
#include <malloc.h>

#include <clocale>
#include <cstdio>

#include "engine/base/windows/api.h"

// It needs those above.
#include <timeapi.h>

// Windows' shells leave patterns such as *.exr to the program. This asks mingw-w64 to expand them.
extern "C" {
int _dowildcard = -1;
}

namespace kiln {

// The arguments are in UTF-8 already, by the program's manifest.
void set_up_program(const char* /*name*/) {
  // No library that we load may take another from the current folder, which holds users' files.
  SetDefaultDllDirectories(LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOOPENFILEERRORBOX);
  (void)std::setlocale(LC_CTYPE, ".UTF8");  // For what is printed to a console.
  // Programs that read the output get the same line ends as on Linux.
  for (FILE* stream : {stdout, stderr}) {
    if (_isatty(_fileno(stream)) == 0) _setmode(_fileno(stream), _O_BINARY);
  }
  // A sleep would otherwise last 16 ms, and a process without a window be kept to the slow cores.
  timeBeginPeriod(1);
  constexpr ULONG kSpeed = 1, kTimerResolution = 4;
  PROCESS_POWER_THROTTLING_STATE unthrottled = {PROCESS_POWER_THROTTLING_CURRENT_VERSION, 0, 0};
  for (const ULONG control :
       {kSpeed, kSpeed | kTimerResolution}) {  // Windows 10 has only the first.
    unthrottled.ControlMask = control;
    SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, &unthrottled,
                          sizeof unthrottled);
  }
}

bool errors_go_to_terminal() {
  const HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(errors, &mode) &&
         SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

void trim_heap() { _heapmin(); }

}  // namespace kiln
