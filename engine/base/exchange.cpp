#include "engine/base/exchange.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "engine/base/descriptor.h"
#include "engine/base/error.h"

namespace kiln {
namespace {

// Files in memory are read and written whole: neither call stops short.
std::string contents(int file) {
  std::string bytes(std::max<off_t>(0, lseek(file, 0, SEEK_END)), '\0');
  if (pread(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    throw Error(ErrorKind::File, with_system_reason("Cannot read from another process"));
  }
  return bytes;
}

void replace_contents(int file, std::string_view bytes) {
  if (ftruncate(file, 0) != 0 || pwrite(file, bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    throw Error(ErrorKind::File, with_system_reason("Cannot write to another process"));
  }
}

}  // namespace

Exchange ask_process(ProcessOptions options, std::string_view request,
                     const std::stop_token& stop) {
  const Descriptor file(memfd_create("kiln-exchange", MFD_CLOEXEC));
  replace_contents(file.number(), request);
  options.passed_descriptors = {file.number()};
  Exchange exchange{run_process(options, stop), ""};
  if (exchange.process.succeeded()) exchange.reply = contents(file.number());
  return exchange;
}

void answer_parent(const std::function<std::string(std::string_view)>& answer) {
  // Only a file in memory has seals, so a file that a shell left open is never overwritten.
  if (fcntl(kFirstPassed, F_GET_SEALS) < 0) {
    throw Error(ErrorKind::InvalidArgument, "Only Kiln itself starts this command");
  }
  replace_contents(kFirstPassed, answer(contents(kFirstPassed)));
}

}  // namespace kiln
