#include "engine/base/child.h"

#include <cstdio>
#include <span>
#include <sstream>

#include "engine/base/error.h"
#include "engine/base/host.h"
#include "engine/base/windows/api.h"
#include "engine/base/windows/command_line.h"

// It needs those above.
#include <psapi.h>

namespace kiln {
namespace {

using namespace windows;

// A child inherits handles under their numbers, and is told them in this variable.
constexpr const char* kPassedVariable = "KILN_PASSED_HANDLES";
// Exit codes from here on are exceptions.
constexpr DWORD kFirstException = 0x80000000;
constexpr DWORD kKilled = 0xE0000009;

// Copies of the handles that a child gets. It gets no others of the host's.
class Heritage {
 public:
  // Null for a handle that is none, as the standard ones are in a program without a console.
  HANDLE add(HANDLE original) {
    HANDLE copy = nullptr;
    if (original == nullptr || original == INVALID_HANDLE_VALUE ||
        !DuplicateHandle(GetCurrentProcess(), original, GetCurrentProcess(), &copy, 0, TRUE,
                         DUPLICATE_SAME_ACCESS))
      return nullptr;
    owners_.push_back(owned(copy));
    return handles_.emplace_back(copy);
  }
  std::span<HANDLE> handles() { return handles_; }

 private:
  std::vector<Descriptor> owners_;
  std::vector<HANDLE> handles_;
};

class Attributes {
 public:
  explicit Attributes(DWORD count) {
    SIZE_T bytes = 0;
    InitializeProcThreadAttributeList(nullptr, count, 0, &bytes);
    storage_.resize(bytes);
    InitializeProcThreadAttributeList(list(), count, 0, &bytes);
  }
  ~Attributes() { DeleteProcThreadAttributeList(list()); }
  Attributes(const Attributes&) = delete;
  Attributes& operator=(const Attributes&) = delete;

  bool set(DWORD_PTR name, std::span<HANDLE> handles) {
    return UpdateProcThreadAttribute(list(), 0, name, handles.data(), handles.size_bytes(), nullptr,
                                     nullptr);
  }
  LPPROC_THREAD_ATTRIBUTE_LIST list() {
    return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data());
  }

 private:
  std::vector<std::byte> storage_;
};

// Its processes end with its last handle, and show no dialogue when they crash.
Descriptor make_job() {
  Descriptor job = owned(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  const bool is_set =
      job && SetInformationJobObject(handle_of(job), JobObjectExtendedLimitInformation, &limits,
                                     sizeof limits);
  return is_set ? std::move(job) : Descriptor();
}

double seconds(const FILETIME& time) {
  return double(uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime) * 1e-7;
}

}  // namespace

Child::Child(const ProcessOptions& options, int output) : family_(make_job()) {
  const Descriptor nothing = open_shared("NUL", GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
  Heritage heritage;
  const auto outlet = [&](DWORD own) {
    HANDLE copy = heritage.add(output >= 0 ? handle_of(output) : GetStdHandle(own));
    return copy != nullptr ? copy : heritage.add(handle_of(nothing));
  };
  Attributes attributes(2);
  STARTUPINFOEXW start{};
  start.lpAttributeList = attributes.list();
  start.StartupInfo.cb = sizeof start;
  start.StartupInfo.dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK;
  start.StartupInfo.hStdInput = heritage.add(handle_of(nothing));
  start.StartupInfo.hStdOutput = outlet(STD_OUTPUT_HANDLE);
  start.StartupInfo.hStdError = outlet(STD_ERROR_HANDLE);

  std::vector<std::string> variables = options.environment;
  std::string& passed = variables.emplace_back(std::string(kPassedVariable) + "=");
  for (const int number : options.passed_descriptors)
    passed += std::to_string(HandleToLong(heritage.add(handle_of(number)))) + " ";
  std::wstring environment = environment_block(variables);
  std::wstring line = command_line(options.command);

  // It shares our console if it is to print there, and is never given one of its own.
  const bool shares_console = output < 0 && GetConsoleCP() != 0;
  const DWORD flags = EXTENDED_STARTUPINFO_PRESENT | CREATE_UNICODE_ENVIRONMENT |
                      CREATE_NEW_PROCESS_GROUP | (shares_console ? 0 : DETACHED_PROCESS);
  HANDLE job = handle_of(family_);
  PROCESS_INFORMATION started{};
  if (!family_ || !attributes.set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, heritage.handles()) ||
      !attributes.set(PROC_THREAD_ATTRIBUTE_JOB_LIST, {&job, 1}) ||
      !CreateProcessW(safest_form(options.command.at(0)).c_str(), line.data(), nullptr, nullptr,
                      TRUE, flags, environment.data(), nullptr, &start.StartupInfo, &started))
    throw Error(ErrorKind::File, with_system_reason("Cannot start " + options.command.at(0)));
  CloseHandle(started.hThread);
  process_ = owned(started.hProcess);
  id_ = started.dwProcessId;
}

void Child::kill() const { TerminateJobObject(handle_of(family_), kKilled); }

bool Child::has_ended(bool wait) const {
  return WaitForSingleObject(handle_of(process_), wait ? INFINITE : 0) != WAIT_TIMEOUT;
}

uint64_t Child::peak_resident_bytes() const {
  PROCESS_MEMORY_COUNTERS memory{};
  GetProcessMemoryInfo(handle_of(process_), &memory, sizeof memory);
  return memory.PeakWorkingSetSize;
}

ProcessResult Child::reap() const {
  DWORD code = 0;
  GetExitCodeProcess(handle_of(process_), &code);
  FILETIME began{}, ended{}, in_kernel{}, in_program{};
  GetProcessTimes(handle_of(process_), &began, &ended, &in_kernel, &in_program);
  return {.end = code >= kFirstException ? ProcessResult::End::Crashed : ProcessResult::End::Exited,
          .code = int(code),
          .output = "",
          .cpu_seconds = seconds(in_kernel) + seconds(in_program)};
}

std::string describe_crash(int code) {
  switch (DWORD(code)) {
    case STATUS_ACCESS_VIOLATION: return "crashed (Access violation)";
    case STATUS_STACK_OVERFLOW: return "crashed (Stack overflow)";
    case STATUS_ILLEGAL_INSTRUCTION: return "crashed (Illegal instruction)";
    case STATUS_NO_MEMORY: return "crashed (Out of memory)";
    default: break;
  }
  char text[32];
  std::snprintf(text, sizeof text, "crashed (exception 0x%08X)", unsigned(code));
  return text;
}

Descriptor take_passed_descriptor(size_t index) {
  std::istringstream numbers(environment_variable(kPassedVariable));
  int number = 0;
  for (size_t read = 0; read <= index; ++read) {
    if (!(numbers >> number)) return {};
  }
  return Descriptor(number);
}

}  // namespace kiln
