#pragma once

// Light linking, shadow linking and shadow catchers: which objects a ray or a light may meet.

#include "kernel/data/path.h"
#include "kernel/data/scene_view.h"

namespace kiln::kernel {

KERNEL_FN const ObjectOptions& object_options_of(const SceneView& scene, uint32_t instance) {
  return scene.object_options.objects[load(&scene.instances[instance].identity.object)];
}

KERNEL_FN bool sees_only_catchers(uint32_t flags) {
  return (flags & (kCatcherPass | kOnCatcher)) == (kCatcherPass | kOnCatcher);
}

KERNEL_FN bool is_hidden(const SceneView& scene, uint32_t instance, uint32_t path_flags) {
  return sees_only_catchers(path_flags) &&
         (load(&object_options_of(scene, instance).flags) & kShadowCatcher) == 0;
}

// Whether an emitter lights a path that last scattered on an object of `receiver_set`.
KERNEL_FN bool is_linked(const ObjectOptions& emitter, uint32_t path_flags, uint32_t receiver_set) {
  if (sees_only_catchers(path_flags) && (emitter.flags & kShadowCatcher) == 0) return false;
  return (emitter.light_sets >> receiver_set & 1) != 0;
}

// A scattered ray stops at every object, so an emitter with blockers of its own is left to light
// samples wherever they could find it.
KERNEL_FN bool is_found_by_ray(const ObjectOptions& emitter, uint32_t path_flags,
                               uint32_t receiver_set) {
  if ((path_flags & kCameraRay) != 0) return !sees_only_catchers(path_flags);
  return is_linked(emitter, path_flags, receiver_set) &&
         (emitter.shadow_sets == kAllSets || (path_flags & kUnsampled) != 0);
}

}  // namespace kiln::kernel
