#pragma once

// One request to a child process and its one reply, through a file in memory. It needs no folder,
// and whatever a library in the child prints cannot get into the reply.

#include <functional>
#include <stop_token>
#include <string>
#include <string_view>

#include "engine/base/process.h"

namespace kiln {

struct Exchange {
  ProcessResult process;
  std::string reply;  // Empty unless the process succeeded.
};

// As run_process().
Exchange ask_process(ProcessOptions options, std::string_view request, const std::stop_token& stop);

// The child's side. Throws Error if no parent passed a request.
void answer_parent(const std::function<std::string(std::string_view request)>& answer);

}  // namespace kiln
