#pragma once

#include "engine/base/stopwatch.h"
#include "engine/render/attribute_store.h"
#include "engine/render/geometry_store.h"
#include "engine/render/light_store.h"
#include "engine/render/material_store.h"
#include "engine/render/mesh_shaper.h"
#include "engine/render/options.h"
#include "engine/render/passes.h"
#include "engine/render/report.h"
#include "engine/render/role_store.h"
#include "engine/render/shining_objects.h"
#include "engine/render/shutter_store.h"
#include "engine/render/texture_store.h"
#include "engine/render/voxel_store.h"

namespace kiln {

// Names each step of the preparation to the listener, and times it.
class Steps {
 public:
  Steps(const Device& device, RenderListener& listener, const std::stop_token& stop)
      : device_(device), listener_(listener), stop_(stop) {}

  // Throws when the render was cancelled.
  void begin(const std::string& activity);
  void say(Phase phase, const std::string& activity);
  std::vector<NamedTime> finish();
  const std::stop_token& stop() const { return stop_; }

 private:
  const Device& device_;
  RenderListener& listener_;
  const std::stop_token& stop_;
  Stopwatch watch_;
  std::vector<NamedTime> times_;
};

// A scene on a device, brought up to date by doing again only what an edit touches.
class DeviceScene {
 public:
  explicit DeviceScene(Device& device);

  // After an exception, the next call does what was left undone.
  void update(const scene::Scene& scene, const RenderOptions& options,
              const TextureDecoder& decoder, Wavefront& wavefront, Steps& steps);

  const kernel::SceneView& view() const { return view_; }
  const WaveFeatures& features() const { return features_; }
  const PassPlan& passes() const { return passes_; }
  std::vector<std::string> warnings() const;

 private:
  struct Stale {
    bool materials = true;
    bool programs = true;
    bool textures = true;
    bool shapes = true;
    bool geometry = true;
    bool attributes = true;
    bool world = true;
    bool lights = true;
    bool roles = true;
    bool filter = true;
  };

  void note_edits(const scene::Scene& scene, bool interactive);
  void update_materials();
  bool has_partly_seen_light() const;
  void update_features();
  void update_world(Wavefront& wavefront, const std::stop_token& stop);
  ShiningObjects shining_objects() const;
  void update_lights();

  Device& device_;
  scene::Scene scene_;  // With the shaped meshes, once they are up to date.
  scene::Items<scene::Mesh> given_meshes_, shaped_meshes_;
  std::optional<shader::RgbRows> space_;  // That of the spectra on the device.
  bool interactive_ = false;
  bool programs_are_full_ = false;
  Stale stale_;
  kernel::SceneView view_ = {};
  WaveFeatures features_;
  RoleNeeds role_needs_;
  PassPlan passes_;
  ShiningObjects shining_;
  geometry::InstanceTable table_;
  std::vector<std::vector<shader::AttributeKey>> attributes_read_;  // By each material.
  MaterialStore materials_;
  TextureStore textures_;
  MeshShaper shaper_;
  GeometryStore geometry_;
  AttributeStore attributes_;
  LightStore lights_;
  RoleStore roles_;
  VoxelStore voxels_;
  ShutterStore shutter_;
  Buffer instances_, objects_, slot_materials_, filter_, energy_, sobol_;
};

}  // namespace kiln
