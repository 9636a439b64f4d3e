#include <sys/resource.h>

#include <csignal>

#include "tests/unit/session/checkpoints.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// While it lives, files cannot grow past `bytes`, as on a full disk.
class FullDisk {
 public:
  explicit FullDisk(uint64_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit = {bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FullDisk() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

TEST_P(Checkpoints, SurviveAFullDisk) {
  options.checkpoint_seconds = 1000;
  resume();
  const uint64_t first_paths = all_paths();
  scene.settings.samples *= 2;
  {
    const FullDisk full(fs::file_size(path) + 10000);
    EXPECT_THAT([&] { resume(); }, fails_with(HasSubstr("Cannot write " + path + ": File too")));
  }
  const Result resumed = resume();
  EXPECT_EQ(resumed.statistics.paths, all_paths() - first_paths);
  EXPECT_TRUE(same_passes(plain(), resumed));
}

}  // namespace
}  // namespace kiln
