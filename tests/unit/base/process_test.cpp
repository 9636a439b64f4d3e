#include "engine/base/process.h"

#include <gmock/gmock.h>

#include <thread>

#include "engine/base/error.h"
#include "engine/base/exchange.h"
#include "engine/base/files.h"
#include "engine/base/paths.h"
#include "tests/system/system.h"
#include "tests/unit/base/puppet.h"
#include "tests/unit/base/scratch_folder.h"

namespace kiln {
namespace {

using End = ProcessResult::End;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Process, ReportsOutputAndExitCode) {
  const ScopedVariable own("KILN_TEST_WORD", "the parent's");
  ProcessOptions options = puppet({"complain", "KILN_TEST_WORD"});
  EXPECT_EQ(run_process(options).output, "the parent's, wrong");
  options.environment = {"KILN_TEST_WORD=a; $b %PATH% 共有"};
  const ProcessResult result = run_process(options);
  EXPECT_EQ(result.output, "a; $b %PATH% 共有, wrong");
  EXPECT_EQ(result.describe(), "exited with code 3");
}

TEST(Process, GetsItsWordsAsTheyAre) {
  const std::vector<std::string> words = {"",         "two words", "\"quoted\"", "C:\\a b\\",
                                          "a\\\\\"b", "共有 🔥",   "& | %A% $B", "*"};
  ProcessOptions options = puppet({"print"});
  std::string expected;
  for (const std::string& word : words) {
    options.command.push_back(word);
    expected += "[" + word + "]";
  }
  EXPECT_EQ(run_process(options).output, expected);
}

TEST(Process, StartsFromALongPathInAnyScript) {
  const ScratchFolder folder;
  const std::filesystem::path program = folder.deep() / puppet_file().filename();
  write_file(program, read_file(puppet_file()));
  EXPECT_EQ(run_process({.command = {program.string(), "print", "ran"}}).output, "[ran]");
}

TEST(Process, NamesTheCauseOfACrash) {
  EXPECT_EQ(run_process(puppet({"crash"})).describe(), system_words().bad_pointer);
}

TEST(Process, NamesAMissingProgram) {
  EXPECT_THAT([] { run_process({.command = {"/no/such/program"}}); },
              ThrowsMessage<Error>(HasSubstr("/no/such/program: No such file")));
}

TEST(Process, EndsAtItsTimeLimit) {
  ProcessOptions options = puppet({"sleep", "1000"});
  options.time_limit_seconds = 0.05;
  EXPECT_EQ(run_process(options).end, End::TimeLimit);
}

TEST(Process, EndsAtItsMemoryLimit) {
  ProcessOptions options = puppet({"eat"});
  options.memory_limit_bytes = 64 << 20;
  const ProcessResult result = run_process(options);
  EXPECT_EQ(result.end, End::MemoryLimit);
  EXPECT_GT(result.peak_memory_bytes, options.memory_limit_bytes);
}

TEST(Process, EndsWhenCancelled) {
  const std::jthread canceller([](const std::stop_token& stop) {
    EXPECT_THAT([&] { run_process(puppet({"sleep", "1000"}), stop); },
                ThrowsMessage<Error>(HasSubstr("cancelled")));
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

TEST(Process, OutlivesTheThreadThatStartedIt) {
  std::unique_ptr<Process> process;
  std::thread([&] { process = std::make_unique<Process>(puppet({"sleep", "0.2"})); }).join();
  EXPECT_TRUE(process->wait().succeeded());
}

TEST(Process, DiesWithAParentThatIsKilled) {
  const ScratchFolder folder;
  EXPECT_THAT(run_process(puppet({"die-with-child", folder / "id"})).describe(),
              HasSubstr(system_words().killed));
  const int64_t child = std::stoll(read_file(folder / "id"));
  for (int wait = 0; wait < 3000 && process_exists(child); ++wait)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  EXPECT_FALSE(process_exists(child));
}

TEST(Exchange, CarriesBytesBothWaysAndOnlyForAParent) {
  const std::string request("a\r\n\0\x1a", 5);
  EXPECT_EQ(ask_process(puppet({"reverse"}), request, {}).reply,
            std::string(request.rbegin(), request.rend()));
  EXPECT_THAT(run_process(puppet({"reverse"})).output, HasSubstr("Only Kiln itself"));
}

}  // namespace
}  // namespace kiln
