#include "engine/base/shared_library.h"
#include "engine/base/windows/api.h"
#include "tests/system/system.h"

namespace kiln {
namespace {

using namespace windows;

Descriptor open_process(int64_t id) {
  return owned(OpenProcess(PROCESS_ALL_ACCESS, FALSE, DWORD(id)));
}

}  // namespace

// This changes the C runtime's copy too.
void set_variable(const char* name, const std::string& value) {
  _wputenv_s(wide(name).c_str(), wide(value).c_str());
}

// The code is the Task Manager's.
void kill_process(int64_t id) { TerminateProcess(handle_of(open_process(id)), 1); }

void freeze_process(int64_t id) {
  LONG (*suspend)(HANDLE) = nullptr;
  SharedLibrary("ntdll.dll").bind(suspend, "NtSuspendProcess");
  suspend(handle_of(open_process(id)));
}

bool process_exists(int64_t id) {
  const Descriptor process = open_process(id);
  return process && WaitForSingleObject(handle_of(process), 0) == WAIT_TIMEOUT;
}

Descriptor duplicate(int descriptor) {
  HANDLE copy = nullptr;
  DuplicateHandle(GetCurrentProcess(), handle_of(descriptor), GetCurrentProcess(), &copy, 0, FALSE,
                  DUPLICATE_SAME_ACCESS);
  return owned(copy);
}

const SystemWords& system_words() {
  static constexpr SystemWords kWords = {"exited with code 1", "crashed (Access violation)",
                                         "USERPROFILE", "ucrtbase.dll"};
  return kWords;
}

}  // namespace kiln
