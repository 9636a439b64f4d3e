// Does what its first argument says, for the tests of processes. A shell would serve on one system.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <thread>
#include <vector>

#include "engine/base/exchange.h"
#include "engine/base/files.h"
#include "engine/base/install.h"
#include "engine/base/program.h"
#include "engine/base/shared_memory.h"
#include "tests/system/system.h"

namespace kiln {
namespace {

void sleep_for(const std::string& seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(std::stod(seconds)));
}

int obey(const std::string& order, const std::vector<std::string>& words) {
  if (order == "sleep") {
    sleep_for(words.at(0));
  } else if (order == "print") {
    for (const std::string& word : words) std::printf("[%s]", word.c_str());
  } else if (order == "complain") {
    std::printf("%s, ", environment_variable(words.at(0).c_str()).c_str());
    (void)std::fflush(stdout);
    (void)std::fputs("wrong", stderr);
    return 3;
  } else if (order == "crash") {
    volatile int* volatile nowhere = nullptr;
    *nowhere = 1;  // NOLINT(clang-analyzer-core.NullDereference)
  } else if (order == "eat") {
    const std::vector<char> meal(size_t{128} << 20, 1);
    sleep_for("60");
    return meal.at(words.size());
  } else if (order == "reverse") {
    answer_parent([](std::string_view text) { return std::string(text.rbegin(), text.rend()); });
  } else if (order == "count-sevens") {
    const SharedPlace place = {std::stoull(words.at(0)), std::stoull(words.at(1)),
                               std::stoull(words.at(2))};
    const auto bytes = SharedView(take_passed_descriptor(0)).read(place, std::stoull(words.at(3)));
    std::printf("%d", int(std::ranges::count(bytes, std::byte{7})));
  } else if (order == "die-with-child") {
    const Process child({.command = {file_of_this_code().string(), "sleep", "600"}});
    write_file(words.at(0), std::to_string(child.id()));
    kill_process(process_id());
    sleep_for("60");
  } else {
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace kiln

int main(int count, char** arguments) try {
  kiln::set_up_program("puppet");
  return count < 2 ? 2 : kiln::obey(arguments[1], {arguments + 2, arguments + count});
} catch (const std::exception& error) {
  (void)std::fputs(error.what(), stderr);
  return 1;
}
