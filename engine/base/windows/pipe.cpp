#include "engine/base/pipe.h"

#include <algorithm>
#include <array>

#include "engine/base/error.h"
#include "engine/base/windows/api.h"

namespace kiln {
namespace {

using namespace windows;

constexpr DWORD kBufferBytes = 1 << 20;

Descriptor make_event() { return owned(CreateEventW(nullptr, TRUE, FALSE, nullptr)); }

// `begin` is ReadFile() or WriteFile(). The result is as that of PipeEnd::receive().
std::optional<size_t> transfer(const Descriptor& end, const Descriptor& shut_event,
                               DWORD milliseconds, const auto& begin) {
  const Descriptor done = make_event();
  OVERLAPPED request{};
  request.hEvent = handle_of(done);
  if (!begin(request)) {
    if (GetLastError() != ERROR_IO_PENDING) return std::nullopt;
    const std::array events = {handle_of(done), handle_of(shut_event)};
    if (WaitForMultipleObjects(2, events.data(), FALSE, milliseconds) != WAIT_OBJECT_0)
      CancelIoEx(handle_of(end), &request);
  }
  // It may have succeeded just before it was cancelled.
  DWORD count = 0;
  if (!GetOverlappedResult(handle_of(end), &request, &count, TRUE) &&
      GetLastError() != ERROR_OPERATION_ABORTED)
    return std::nullopt;
  return count;
}

}  // namespace

// Only a pipe with a name can be read and written at once. It takes one client, which is us.
std::pair<Descriptor, Descriptor> make_pipe() {
  const std::wstring name = LR"(\\.\pipe\)" + unique_name();
  Descriptor server = owned(CreateNamedPipeW(
      name.c_str(), PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
      PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, kBufferBytes, kBufferBytes, 0, nullptr));
  Descriptor client;
  if (server) {
    client = owned(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                               OPEN_EXISTING, FILE_FLAG_OVERLAPPED, nullptr));
  }
  if (!client) throw Error(ErrorKind::Worker, with_system_reason("Cannot connect to a worker"));
  return {std::move(server), std::move(client)};
}

PipeEnd::PipeEnd(Descriptor end) : end_(std::move(end)), shut_event_(make_event()) {}

bool PipeEnd::send(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const auto size = DWORD(std::min<size_t>(bytes.size(), kBufferBytes));
    const std::optional<size_t> count =
        transfer(end_, shut_event_, INFINITE, [&](OVERLAPPED& request) {
          return WriteFile(handle_of(end_), bytes.data(), size, nullptr, &request);
        });
    if (count.value_or(0) == 0) return false;
    bytes = bytes.subspan(*count);
  }
  return true;
}

std::optional<size_t> PipeEnd::receive(std::span<std::byte> bytes, double seconds) {
  const auto size = DWORD(std::min<size_t>(bytes.size(), kBufferBytes));
  return transfer(end_, shut_event_, DWORD(seconds * 1000), [&](OVERLAPPED& request) {
    return ReadFile(handle_of(end_), bytes.data(), size, nullptr, &request);
  });
}

void PipeEnd::shut() { SetEvent(handle_of(shut_event_)); }

}  // namespace kiln
