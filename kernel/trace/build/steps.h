#pragma once

// Runs one thread's share of a step of building. engine/accel/device_builder.cpp launches them.

#include "kernel/data/tracer.h"
#include "kernel/trace/build/splitting.h"

namespace kiln::kernel {

// The binary trees, once they are split all the way down.
struct SplitTrees {
  const BuildJob& job;
  const Entry* entries;

  KERNEL_FN Branch whole(uint32_t node) const {
    return {job.binary[node].begin, job.binary[node].end, node};
  }
  KERNEL_FN Branch left(const Branch& branch) const {
    return {branch.begin, job.binary[branch.node].middle, job.binary[branch.node].children[0]};
  }
  KERNEL_FN Branch right(const Branch& branch) const {
    return {job.binary[branch.node].middle, branch.end, job.binary[branch.node].children[1]};
  }
  KERNEL_FN uint32_t item(uint32_t place) const { return entries[place].item; }
  KERNEL_FN const Collapse& collapse(const Branch& branch) const {
    return job.binary[branch.node].collapsing.collapse;
  }
  KERNEL_FN Bounds bounds(const Branch& branch) const {
    if (branch.size() == 1) return load(job.bounds + item(branch.begin));
    return job.binary[branch.node].collapsing.subtree.bounds;
  }

  KERNEL_FN void combine_sides(uint32_t node) const {
    const Branch both = whole(node);
    if (both.size() < 2) return;
    const auto subtree = [&](const Branch& side) {
      return side.size() == 1 ? Subtree::single(bounds(side), Leaves::Triangles)
                              : job.binary[side.node].collapsing.subtree;
    };
    BinaryNode::Collapsing made;
    made.subtree = combine(subtree(left(both)), subtree(right(both)), both.size(),
                           Leaves::Triangles, made.collapse);
    job.binary[node].collapsing = made;
  }
};

KERNEL_FN const BuildPart& part_of(const BuildJob& job, uint32_t item) {
  const auto start_of = [&](uint32_t part) { return load(&job.parts[part].first_item); };
  return job.parts[run_holding(item, job.part_count, start_of)];
}

KERNEL_FN LeafTriangle leaf_of(const BuildJob& job, const BuildPart& part, uint32_t item,
                               uint32_t state) {
  const uint32_t number = item - part.first_item;
  return leaf_of(part.owner, number,
                 load(job.primitives + (part.first_primitive + state * part.count + number)),
                 job.vertices);
}

KERNEL_FN void bound_item(const BuildJob& job, uint32_t item) {
  const BuildPart& part = part_of(job, item);
  PrimitiveBounds bounds;
  KERNEL_NO_UNROLL
  for (uint32_t state = 0; state < job.trees[part.tree].states; ++state)
    bounds.add_state(leaf_of(job, part, item, state));
  Splitter(job, 0).enter_root(part.tree, item, bounds);
}

KERNEL_FN void write_leaves(const BuildJob& job, uint32_t place) {
  const uint32_t item = job.order[place];
  const BuildPart& part = part_of(job, item == kNone ? place : item);
  const BuildTree tree = job.trees[part.tree];
  KERNEL_NO_UNROLL
  for (uint32_t state = 0; state < tree.states; ++state) {
    job.leaves[tree.first_leaf + state * tree.count + (place - tree.first_item)] =
        item == kNone ? LeafTriangle{} : leaf_of(job, part, item, state);
  }
}

KERNEL_FN void run_build_step(const BuildLaunch& launch, uint32_t index) {
  const BuildJob& job = *launch.job;
  const Splitter splitter(job, launch.level);
  const SplitTrees split = {job, job.entries[launch.level % 2]};
  const WideNodeWriter<SplitTrees> writer = {split, Leaves::Triangles, job.nodes, job.order};
  switch (launch.step) {
    case BuildStep::OpenRoots: {
      const BuildTree tree = job.trees[index];
      return splitter.open(index, tree.first_item, tree.first_item + tree.count);
    }
    case BuildStep::BoundItems: return bound_item(job, index);
    case BuildStep::CloseRoots: return splitter.close_root(index);
    case BuildStep::Measure: return splitter.measure(index);
    case BuildStep::ChooseSplit: return splitter.choose_split(index);
    case BuildStep::Partition: return splitter.partition(index);
    case BuildStep::Combine: return split.combine_sides(index);
    case BuildStep::SizeTrees:
      job.sizes[index] = {writer.node_count(split.whole(index)), split.whole(index).size()};
      return;
    case BuildStep::WriteNodes:
      return writer.write(Placement(job.placements[index]), [&](const Placement& child) {
        job.placements[append(job.count)] = child;
      });
    case BuildStep::WriteLeaves: return write_leaves(job, index);
  }
}

}  // namespace kiln::kernel
