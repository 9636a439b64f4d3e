#include <linux/capability.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "engine/compiler/words.h"
#include "tests/unit/compiler/with_cache.h"

namespace kiln::compiler {
namespace {

namespace fs = std::filesystem;

// Gives the child's id. It exits with 0 if the check holds.
pid_t in_child(const std::function<bool()>& check) {
  const pid_t child = fork();
  if (child != 0) return child;
  bool holds = false;
  failure_of([&] { holds = check(); });
  _exit(holds ? 0 : 1);
}
bool held(pid_t child) {
  int status = -1;
  return waitpid(child, &status, 0) == child && status == 0;
}

TEST_F(Cache, EightProcessesCompileEachKernelOnce) {
  const auto load_all = [&] {
    std::string images;
    for (const KernelBinary& binary : load_kernels(setup_, gpu_, all_stages(), nullptr, {})) {
      images += text_of(binary);
    }
    return images;
  };
  const std::string expected = load_all();
  fs::remove_all(setup_.cache_folder);

  std::vector<pid_t> children;
  while (children.size() < 8) children.push_back(in_child([&] { return load_all() == expected; }));
  for (const pid_t child : children) EXPECT_TRUE(held(child));
  EXPECT_EQ(split(log(), "\n").size(), kernel::kStageCount);
  EXPECT_EQ(entries().size(), kernel::kStageCount);
}

TEST_F(Cache, AReadOnlyFolderIsReadAndMissesStillCompile) {
  const std::string image = text_of(load());
  fs::permissions(setup_.cache_folder, fs::perms(0555));
  EXPECT_TRUE(held(in_child([&] {
    // Root may write anywhere, unless it gives up its capabilities.
    __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
    __user_cap_data_struct none[2]{};
    syscall(SYS_capset, &header, none);
    const bool hit = text_of(load()) == image && statuses_.empty();
    setup_.source = tiny_source("*values = 2;");
    return hit && status_of_load().ends_with("cannot be written");
  })));
  EXPECT_EQ(entries().size(), 1U);
  fs::permissions(setup_.cache_folder, fs::perms::owner_all);
}

}  // namespace
}  // namespace kiln::compiler
