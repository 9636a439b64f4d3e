#pragma once

// Picks one emitter for a receiver, in proportion to an estimate of the light that it gives.

#include "kernel/light/segment.h"

namespace kiln::kernel {

// The children of a node of the light tree, and how a receiver's samples are shared among them.
class LightFork {
 public:
  // `note` gets each child's number and estimate. Without a tree there are none.
  template <typename Lit, typename Note>
  KERNEL_FN LightFork(const LightNode* tree, uint32_t first_child, const Lit& receiver,
                      const Note& note) {
    uint32_t lit = 0;
    bool is_last = tree == nullptr;
    KERNEL_NO_UNROLL
    for (; !is_last && count_ < kMostLightChildren; ++count_) {
      const LightNode child = load(tree + first_child + count_);
      const float estimate = importance(child, receiver);
      note(count_, estimate);
      total_ += estimate;
      lit += estimate > 0 ? 1 : 0;
      is_last = child.is_last != 0;
    }
    floor_ = total_ * kLeastShare;
    total_ += floor_ * float(lit);
  }

  KERNEL_FN float total() const { return total_; }

  KERNEL_FN float probability(float estimate) const {
    return estimate > 0 ? (estimate + floor_) / total_ : 0.0f;
  }

  // Leaves `random` uniform again.
  KERNEL_FN uint32_t pick(const float* estimates, float& random) const {
    uint32_t picked = 0;
    float left = random;
    KERNEL_NO_UNROLL
    for (uint32_t child = 0; child < count_ && left >= 0; ++child) {
      const float share = probability(estimates[child]);
      if (share == 0) continue;
      picked = child;
      random = min(left / share, kBelowOne);
      left -= share;
    }
    return picked;
  }

 private:
  // None is starved: the estimates know nothing of shadows.
  static constexpr float kLeastShare = 0.005f;

  uint32_t count_ = 0;
  float total_ = 0;
  float floor_ = 0;
};

struct LightChoice {
  LightId light;
  float probability;  // 0 when no emitter can light the receiver.
};

// Suns and the world are often shut out, or outshine what lights a room.
constexpr float kLeastGroupShare = 0.1f;

// What is `Lit` is a Receiver or a RaySegment.
template <typename Lit>
class LightSelector {
 public:
  KERNEL_FN LightSelector(const LightsView& lights, const Lit& receiver)
      : lights_(lights), receiver_(receiver) {
    for (uint32_t i = 0; i < lights.distant_count; ++i)
      distant_ += distant_importance(lights.emitters[i], receiver);
  }

  // A shared mesh takes a number of its own, as one has too few digits for both trees.
  KERNEL_FN LightChoice select(float random, float random_in_mesh) const {
    Lit receiver = receiver_;
    float probability = 1;
    uint32_t link = kRootChildren;
    uint32_t mesh = kNone;
    KERNEL_NO_UNROLL
    for (uint32_t depth = 0; depth < kMostForks && (link & kLeafBit) == 0; ++depth) {
      float estimates[kMostLightChildren];
      const LightFork fork(lights_.tree, link, receiver,
                           [&](uint32_t child, float estimate) { estimates[child] = estimate; });
      if (depth == 0) {
        const float share = distant_share(fork);
        if (choose(share, random)) return select_distant(share, random);
        probability = 1 - share;
      }
      if (!(fork.total() > 0)) return {};
      const uint32_t child = fork.pick(estimates, random);
      probability *= fork.probability(estimates[child]);
      link = load(&lights_.tree[link + child].link);
      if ((link & kMeshBit) != 0) {
        mesh = link & kLinkedEmitter;
        link = enter_mesh(mesh, receiver);
        random = random_in_mesh;
      }
    }
    const uint32_t leaf = link & kLinkedEmitter;
    return {mesh == kNone ? LightId{leaf} : LightId{mesh, leaf}, probability};
  }

  KERNEL_FN float probability(LightId light) const {
    const uint32_t emitter = light.emitter;
    Lit receiver = receiver_;
    uint32_t trail = load(&lights_.emitters[emitter].head.trail);
    uint32_t bits = kRootForkBits;
    float probability = 1;
    uint32_t link = kRootChildren;
    KERNEL_NO_UNROLL
    for (uint32_t depth = 0; depth < kMostForks && (link & kLeafBit) == 0; ++depth) {
      const uint32_t child = trail & ((1U << bits) - 1);
      trail >>= bits;
      bits = kForkBits;
      float own = 0;
      const LightFork fork(lights_.tree, link, receiver,
                           [&](uint32_t i, float estimate) { own = i == child ? estimate : own; });
      if (depth == 0) {
        const float share = distant_share(fork);
        if (emitter < lights_.distant_count)
          return share *
                 safe_divide(distant_importance(lights_.emitters[emitter], receiver_), distant_);
        probability = 1 - share;
      }
      probability *= fork.probability(own);
      link = load(&lights_.tree[link + child].link);
      if (light.is_shared() && (link & kMeshBit) != 0) {
        link = enter_mesh(emitter, receiver);
        trail = load(&lights_.emitters[light.triangle].head.trail);
        bits = kRootForkBits;
      }
    }
    return probability;
  }

 private:
  static constexpr uint32_t kMostForks = 2 * kMaxLightTreeDepth;  // The scene's tree, and a mesh's.

  // Returns the link to its tree.
  KERNEL_FN uint32_t enter_mesh(uint32_t mesh, Lit& receiver) const {
    receiver = in_mesh_space(lights_, mesh, receiver);
    return load(&lights_.emitters[mesh].shape.primitive);
  }

  KERNEL_FN float distant_share(const LightFork& top) const {
    if (!(distant_ > 0) || !(top.total() > 0)) return distant_ > 0 ? 1.0f : 0.0f;
    if (lights_.is_fogged != 0) return kLeastGroupShare;
    return clamp(distant_ / (distant_ + top.total()), kLeastGroupShare, 1 - kLeastGroupShare);
  }

  KERNEL_FN LightChoice select_distant(float share, float random) const {
    LightChoice choice = {};
    float left = random * distant_;
    for (uint32_t i = 0; i < lights_.distant_count && left >= 0; ++i) {
      const float weight = distant_importance(lights_.emitters[i], receiver_);
      if (weight > 0) choice = {{i}, share * weight / distant_};
      left -= weight;
    }
    return choice;
  }

  const LightsView& lights_;
  Lit receiver_;
  float distant_ = 0;
};

}  // namespace kiln::kernel
