#pragma once

#include <map>
#include <optional>

#include "engine/accel/leaves.h"
#include "engine/accel/wide_tree.h"
#include "engine/device/device.h"
#include "engine/geometry/instances.h"
#include "kernel/trace/build/job.h"

namespace kiln::accel {

// Builds trees with the device's kernels, from the primitives that shading has there. It costs
// nothing until it is used.
class DeviceBuilder {
 public:
  struct Ordered {
    const TreeContents* contents;
    std::span<const uint32_t> order;
    uint32_t first_leaf;
  };

  DeviceBuilder(Device& device, const geometry::InstanceTable& scene,
                const kernel::GeometryView& geometry, const std::stop_token& stop);

  // As build_triangle_tree() for each. Returns nothing if the device lacks the memory, or a tree
  // would be too deep.
  std::optional<std::vector<WideTree>> build(std::span<const TreeContents* const> trees);

  // As accel::write_leaves() for each, into the device's array.
  void write_leaves(std::span<const Ordered> trees, kernel::LeafTriangle* leaves);

 private:
  void describe(std::span<const Ordered> trees);
  bool make_room(Buffer& memory, const auto& lay_out);
  bool split();
  bool write_nodes(std::span<const kernel::Placement> roots);
  void send_job(uint32_t count);
  void run(kernel::BuildStep step, size_t begin, size_t end);
  uint32_t read_count();

  Device& device_;
  const geometry::InstanceTable& scene_;
  const std::stop_token& stop_;
  std::unique_ptr<Stream> stream_;
  std::map<const geometry::Primitives*, uint32_t> first_primitives_;
  std::vector<kernel::BuildTree> trees_;
  uint32_t items_ = 0;
  uint32_t level_ = 0;
  kernel::BuildJob job_ = {};
  Buffer job_buffer_, parts_buffer_, trees_buffer_;
};

}  // namespace kiln::accel
