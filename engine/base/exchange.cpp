#include "engine/base/exchange.h"

#include "engine/base/descriptor.h"
#include "engine/base/error.h"
#include "engine/base/file_calls.h"

namespace kiln {
namespace {

std::string contents(int file) {
  std::string bytes(file_calls::size_of(file).value_or(0), '\0');
  if (file_calls::read(file, std::as_writable_bytes(std::span(bytes)), 0) != bytes.size()) {
    throw Error(ErrorKind::File, with_system_reason("Cannot read from another process"));
  }
  return bytes;
}

void replace_contents(int file, std::string_view bytes) {
  if (file < 0 || !file_calls::make_empty(file) ||
      !file_calls::write(file, std::as_bytes(std::span(bytes)), 0)) {
    throw Error(ErrorKind::File, with_system_reason("Cannot write to another process"));
  }
}

}  // namespace

Exchange ask_process(ProcessOptions options, std::string_view request,
                     const std::stop_token& stop) {
  const Descriptor file = file_calls::open_in_memory();
  replace_contents(file.number(), request);
  options.passed_descriptors = {file.number()};
  Exchange exchange{run_process(options, stop), ""};
  if (exchange.process.succeeded()) exchange.reply = contents(file.number());
  return exchange;
}

void answer_parent(const std::function<std::string(std::string_view)>& answer) {
  const Descriptor file = take_passed_descriptor(0);
  // A file that a shell left open is never overwritten.
  if (!file_calls::is_from_open_in_memory(file.number())) {
    throw Error(ErrorKind::InvalidArgument, "Only Kiln itself starts this command");
  }
  replace_contents(file.number(), answer(contents(file.number())));
}

}  // namespace kiln
