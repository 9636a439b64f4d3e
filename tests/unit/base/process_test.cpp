#include "engine/base/process.h"

#include <gmock/gmock.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "engine/base/error.h"
#include "tests/unit/base/scratch_folder.h"

namespace kiln {
namespace {

using End = ProcessResult::End;
using testing::HasSubstr;
using testing::ThrowsMessage;

ProcessOptions shell(const std::string& script) { return {.command = {"/bin/sh", "-c", script}}; }

TEST(Process, ReportsOutputAndExitCode) {
  ProcessOptions options = shell("echo \"$HOME\"; echo wrong >&2; exit 3");
  options.environment = {"HOME=a; $b"};
  const ProcessResult result = run_process(options);
  EXPECT_EQ(result.output, "a; $b\nwrong\n");
  EXPECT_EQ(result.describe(), "exited with code 3");
}

TEST(Process, NamesTheSignalOfACrash) {
  EXPECT_EQ(run_process(shell("ulimit -c 0; kill -SEGV $$")).describe(),
            "crashed (Segmentation fault)");
}

TEST(Process, NamesAMissingProgram) {
  EXPECT_THAT([] { run_process({.command = {"/no/such/program"}}); },
              ThrowsMessage<Error>(HasSubstr("/no/such/program: No such file")));
}

TEST(Process, RunsAProgramThatLostItsExecutableBit) {
  const ScratchFolder folder;
  std::filesystem::copy_file("/bin/sh", folder / "sh");
  std::filesystem::permissions(folder / "sh", std::filesystem::perms::owner_read);
  EXPECT_EQ(run_process({.command = {folder / "sh", "-c", "echo ran"}}).output, "ran\n");
}

TEST(Process, EndsAtItsTimeLimit) {
  ProcessOptions options = shell("sleep 1000");
  options.time_limit_seconds = 0.05;
  EXPECT_EQ(run_process(options).end, End::TimeLimit);
}

TEST(Process, EndsAtItsMemoryLimit) {
  ProcessOptions options = shell("a=x; for i in $(seq 27); do a=$a$a; done; sleep 60");
  options.memory_limit_bytes = 32 << 20;
  const ProcessResult result = run_process(options);
  EXPECT_EQ(result.end, End::MemoryLimit);
  EXPECT_GT(result.peak_memory_bytes, options.memory_limit_bytes);
}

TEST(Process, EndsWhenCancelled) {
  const std::jthread canceller([](const std::stop_token& stop) {
    EXPECT_THAT([&] { run_process(shell("sleep 1000"), stop); },
                ThrowsMessage<Error>(HasSubstr("cancelled")));
  });
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
}

TEST(Process, OutlivesTheThreadThatStartedIt) {
  std::unique_ptr<Process> process;
  std::thread([&] { process = std::make_unique<Process>(shell("sleep 0.2")); }).join();
  EXPECT_TRUE(process->wait().succeeded());
}

TEST(Process, DiesWithAParentThatIsKilled) {
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  EXPECT_EXIT(
      {
        const Process process({.command = {"/bin/sleep", "20"}});
        (void)raise(SIGKILL);
      },
      testing::KilledBySignal(SIGKILL), "");
  int status = 0;
  EXPECT_GT(wait(&status), 0);
  EXPECT_TRUE(WIFSIGNALED(status));
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

}  // namespace
}  // namespace kiln
