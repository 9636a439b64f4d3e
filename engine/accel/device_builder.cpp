#include "engine/accel/device_builder.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/device/arena.h"

namespace kiln::accel {
namespace {

using kernel::BuildStep;

constexpr const char* kPurpose = "building the BVH";
constexpr size_t kMostInLaunch = 1 << 22;  // Far from a display's watchdog.
constexpr uint32_t kMostBinaryLevels = 160;
constexpr size_t kGrain = 1 << 14;

}  // namespace

DeviceBuilder::DeviceBuilder(Device& device, const geometry::InstanceTable& scene,
                             const kernel::GeometryView& geometry, const std::stop_token& stop)
    : device_(device),
      scene_(scene),
      stop_(stop),
      job_buffer_(device, kPurpose),
      parts_buffer_(device, kPurpose),
      trees_buffer_(device, kPurpose) {
  job_.primitives = geometry.primitives;
  job_.vertices = geometry.vertices;
}

void DeviceBuilder::describe(std::span<const Ordered> trees) {
  if (!stream_) {
    device_.load_kernels(std::array{kernel::Stage::build_bvh}, [](const std::string&) {}, stop_);
    stream_ = device_.open_stream();
    for (const geometry::StoredGeometry& mesh : scene_.meshes)
      first_primitives_[mesh.primitives.get()] = mesh.first_primitive;
  }
  std::vector<kernel::BuildPart> parts;
  trees_.clear();
  items_ = level_ = 0;
  for (const Ordered& tree : trees) {
    const uint32_t first = items_;
    for (const TreeContents::Part& part : tree.contents->parts) {
      parts.push_back({.owner = part.owner(),
                       .first_item = items_,
                       .first_primitive = first_primitives_.at(part.primitives.get()),
                       .count = uint32_t(part.primitives->count()),
                       .tree = uint32_t(trees_.size())});
      items_ += parts.back().count;
    }
    trees_.push_back({first, items_ - first, tree.contents->states, tree.first_leaf});
  }
  job_.parts = parts_buffer_.upload(parts);
  job_.part_count = parts.size();
  job_.trees = trees_buffer_.upload(trees_);
}

bool DeviceBuilder::make_room(Buffer& memory, const auto& lay_out) {
  if (Arena::bytes_for(lay_out) > device_.free_bytes()) return false;
  Arena::place(memory, lay_out);
  return true;
}

void DeviceBuilder::send_job(uint32_t count) {
  job_buffer_.upload(std::span(&job_, 1));
  if (job_.count != nullptr) device_.write(job_.count, &count, sizeof count);
}

void DeviceBuilder::run(BuildStep step, size_t begin, size_t end) {
  kernel::Launch launch = {};
  for (size_t first = begin; first < end; first += kMostInLaunch) {
    const auto count = uint32_t(std::min(end - first, kMostInLaunch));
    launch.build = {job_buffer_.as<kernel::BuildJob>(), step, level_, uint32_t(first), count};
    stream_->launch(kernel::Stage::build_bvh, launch, count);
  }
}

// No kernel runs after this, so a cancelled build can free its memory.
uint32_t DeviceBuilder::read_count() {
  uint32_t count = 0;
  stream_->read(&count, job_.count, sizeof count);
  throw_if_stopped(stop_);
  return count;
}

bool DeviceBuilder::split() {
  send_job(trees_.size());
  run(BuildStep::OpenRoots, 0, trees_.size());
  run(BuildStep::BoundItems, 0, items_);
  run(BuildStep::CloseRoots, 0, trees_.size());
  std::vector<size_t> starts = {0, trees_.size()};  // Of each level's nodes.
  for (; starts[level_] < starts[level_ + 1]; ++level_) {
    if (level_ == kMostBinaryLevels) return false;
    run(BuildStep::Measure, 0, items_);
    run(BuildStep::ChooseSplit, starts[level_], starts[level_ + 1]);
    run(BuildStep::Partition, 0, items_);
    starts.push_back(read_count());
  }
  for (size_t level = level_; level-- > 0;)
    run(BuildStep::Combine, starts[level], starts[level + 1]);
  run(BuildStep::SizeTrees, 0, trees_.size());
  return true;
}

bool DeviceBuilder::write_nodes(std::span<const kernel::Placement> roots) {
  send_job(roots.size());
  device_.write(job_.placements, roots.data(), roots.size_bytes());
  for (size_t begin = 0, end = roots.size(), depth = 1; begin < end; ++depth) {
    if (depth > kernel::kMaxBvhDepth) return false;
    run(BuildStep::WriteNodes, begin, end);
    begin = std::exchange(end, read_count());
  }
  return true;
}

std::optional<std::vector<WideTree>> DeviceBuilder::build(
    std::span<const TreeContents* const> trees) {
  std::vector<Ordered> unordered;
  for (const TreeContents* contents : trees) unordered.push_back({contents, {}, 0});
  describe(unordered);

  Buffer scratch(device_, kPurpose, Memory::Working), results(device_, kPurpose, Memory::Working);
  const auto lay_out_scratch = [&](Arena& arena) {
    arena.take(items_, job_.bounds, job_.entries[0], job_.entries[1], job_.candidates);
    arena.take(size_t{items_} / kernel::kPlacesPerBin * 3, job_.bins);
    arena.take(items_ + trees.size(), job_.binary);
    arena.take(trees.size(), job_.sizes);
    arena.take(1, job_.count);
  };
  if (!make_room(scratch, lay_out_scratch) || !split()) return std::nullopt;

  std::vector<kernel::TreeSize> sizes(trees.size());
  stream_->read(sizes.data(), job_.sizes, std::span(sizes).size_bytes());
  std::vector<kernel::Placement> roots;
  uint32_t node_count = 0;
  for (uint32_t i = 0; i < trees.size(); node_count += sizes[i++].nodes) {
    const uint32_t first = trees_[i].first_item;
    roots.push_back({{first, first + sizes[i].leaves, i}, node_count, node_count + 1, first});
  }
  const auto lay_out_results = [&](Arena& arena) {
    arena.take(node_count, job_.placements, job_.nodes);
    arena.take(items_, job_.order);
  };
  if (!make_room(results, lay_out_results) || !write_nodes(roots)) return std::nullopt;

  Bulk<kernel::BvhNode> nodes(node_count);
  Bulk<uint32_t> order(items_);
  stream_->read(nodes.data(), job_.nodes, std::span(nodes).size_bytes());
  stream_->read(order.data(), job_.order, std::span(order).size_bytes());
  std::vector<WideTree> built(trees.size());
  parallel_for_each(trees.size(), 1 + trees.size() / 256, [&](size_t i) {
    const uint32_t first_node = roots[i].node, first_item = trees_[i].first_item;
    WideTree& tree =
        built[i] = {Bulk<kernel::BvhNode>(sizes[i].nodes), Bulk<uint32_t>(sizes[i].leaves)};
    parallel_for_each(tree.nodes.size(), kGrain, [&](size_t k) {
      tree.nodes[k] = relocated(nodes[first_node + k], -first_node, -first_item);
    });
    parallel_for_each(tree.leaves.size(), kGrain,
                      [&](size_t k) { tree.leaves[k] = order[first_item + k] - first_item; });
  });
  return built;
}

void DeviceBuilder::write_leaves(std::span<const Ordered> trees, kernel::LeafTriangle* leaves) {
  describe(trees);
  Bulk<uint32_t> order(items_);
  parallel_for_each(trees.size(), 1 + trees.size() / 256, [&](size_t i) {
    const std::span<const uint32_t> own = trees[i].order;
    const uint32_t first = trees_[i].first_item;
    parallel_for_each(trees_[i].count, kGrain, [&](size_t k) {
      order[first + k] = k < own.size() ? first + own[k] : kernel::kNone;
    });
  });
  Buffer on_device(device_, kPurpose);
  on_device.upload(order);
  job_.order = on_device.as<uint32_t>();
  job_.leaves = leaves;
  job_.count = nullptr;
  send_job(0);
  run(BuildStep::WriteLeaves, 0, items_);
  stream_->wait();
}

}  // namespace kiln::accel
