#include "engine/base/linux/control_groups.h"

#include <gtest/gtest.h>

#include "engine/base/files.h"
#include "tests/unit/base/scratch_folder.h"

namespace kiln {
namespace {

class FreeMemory : public testing::Test {
 protected:
  FreeMemory() { write("proc/meminfo", "MemTotal: 64 kB\nMemAvailable: 32 kB\n"); }

  void write(const std::string& name, const std::string& text) const {
    std::filesystem::create_directories((root.path() / name).parent_path());
    write_file(root / name, text);
  }

  ScratchFolder root;
};

TEST_F(FreeMemory, IsTheComputersWithoutALimit) {
  write("proc/self/cgroup", "0::/job\n");
  write("sys/fs/cgroup/job/memory.max", "max\n");
  EXPECT_EQ(free_in_control_groups(root.path()), 32 * 1024);
}

TEST_F(FreeMemory, KeepsToTheLimitOfAnOuterGroup) {
  write("proc/self/cgroup", "0::/job/step\n");
  write("sys/fs/cgroup/job/step/memory.max", "max\n");
  write("sys/fs/cgroup/job/memory.max", "5000\n");
  write("sys/fs/cgroup/job/memory.current", "3000\n");
  write("sys/fs/cgroup/job/memory.stat", "anon 2500\ninactive_file 500\n");
  EXPECT_EQ(free_in_control_groups(root.path()), 2500);
}

TEST_F(FreeMemory, KeepsToNestedGroupsOfVersion1) {
  write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,memory:/slurm/job/step\n");
  write("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1\n");
  write("sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "5000\n");
  write("sys/fs/cgroup/memory/slurm/job/memory.usage_in_bytes", "1000\n");
  EXPECT_EQ(free_in_control_groups(root.path()), 4000);
}

}  // namespace
}  // namespace kiln
