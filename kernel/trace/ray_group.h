#pragma once

// How a CPU traces a queue. One ray alone waits for each node to arrive, and its branches cannot be
// predicted. So a group of rays takes each kind of step together: the steps of different rays then
// overlap in the core, and what a ray needs next is fetched while the others have their turn.

#include <new>

#include "kernel/trace/traversal.h"

namespace kiln::kernel {

template <Shapes kShapes, typename Query>
class RayGroup {
 public:
  RayGroup(const SceneView& scene, const Query& query, Counters* counters)
      : scene_(scene), counters_(counters) {
    for (Place& place : places_) {
      new (&place.ray.query) Query(query);
      place.ray.traversal.stop();
      place.ray.is_open = false;
      finished_.add(&place.ray, true);
    }
  }

  KERNEL_FLAT void trace(uint32_t count, uint32_t* taken) {
    do {
      for (Ray* ray : finished_.take()) refill(*ray, count, taken);
      for (Ray* ray : between_.take()) choose_node(*ray);
      for (Ray* ray : at_node_.take()) {
        ray->traversal.test_node(scene_, ray->query, ray->node);
        pass_on(*ray);
      }
      for (Ray* ray : at_leaf_.take()) {
        ray->traversal.visit_leaf(scene_, ray->query);
        pass_on(*ray);
      }
    } while (finished_.count + between_.count + at_leaf_.count != 0);
  }

 private:
  static constexpr uint32_t kRays = 32;

  struct Ray {
    Traversal<kShapes> traversal;
    uint32_t node;
    bool is_open;
    Query query;
    TraceRay world;
    TraversalStack stack;
  };

  union Place {
    Place() {}  // NOLINT(modernize-use-equals-default): a Query has no default.
    Ray ray;
  };

  struct List {
    struct Range {
      Ray** first;
      Ray** last;
      Ray** begin() const { return first; }
      Ray** end() const { return last; }
    };

    // Without a branch.
    void add(Ray* ray, bool belongs) {
      rays[count] = ray;
      count += belongs ? 1 : 0;
    }

    // Empties it. Each ray of the range may be added again, once it has been read.
    Range take() {
      const Range all = {rays, rays + count};
      count = 0;
      return all;
    }

    Ray* rays[kRays + 1];
    uint32_t count = 0;
  };

  template <typename T>
  static void prefetch(const T* item) {
    __builtin_prefetch(item);
    __builtin_prefetch(reinterpret_cast<const char*>(item + 1) - 1);
  }

  void refill(Ray& ray, uint32_t count, uint32_t* taken) {
    if (ray.is_open) ray.query.close();
    ray.is_open = *taken < count;
    if (!ray.is_open) return;
    ray.query.open(append(taken));
    ray.traversal.begin(scene_, ray.query);
    ray.world = ray.traversal.ray;
    between_.add(&ray, true);
  }

  void choose_node(Ray& ray) {
    ray.node = ray.traversal.take_node(ray.query, ray.stack, counters_, &ray.world);
    prefetch(scene_.tracer.nodes + ray.node);
    at_node_.add(&ray, ray.node != kNone);
    finished_.add(&ray, ray.node == kNone);
  }

  void pass_on(Ray& ray) {
    const bool has_leaves = ray.traversal.has_leaves(), has_nodes = ray.traversal.has_nodes();
    prefetch(scene_.tracer.leaves + (has_leaves ? ray.traversal.next_leaf() : 0));
    at_leaf_.add(&ray, has_leaves);
    between_.add(&ray, !has_leaves & has_nodes);
    finished_.add(&ray, !has_leaves & !has_nodes);
  }

  const SceneView& scene_;
  Counters* counters_;
  List finished_, between_, at_node_, at_leaf_;
  Place places_[kRays];
};

}  // namespace kiln::kernel
