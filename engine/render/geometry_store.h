#pragma once

#include <optional>

#include "engine/accel/bvh.h"
#include "engine/device/device.h"
#include "engine/geometry/instances.h"
#include "engine/geometry/triangles.h"
#include "engine/light/emitters.h"
#include "engine/render/item_cache.h"

namespace kiln {

// The BVH and the triangles. A mesh's tree is built and uploaded once; moving an instance rebuilds
// the top level alone, and the tree of a mesh that keeps deforming is refitted.
class GeometryStore {
 public:
  explicit GeometryStore(Device& device)
      : nodes_(device, "the BVH"),
        shapes_(device, "triangles"),
        normals_(device, "normals"),
        motions_(device, "motion"),
        poses_(device, "motion") {}

  // An `editable` scene gets room to grow, and refitted trees.
  void update(const scene::Scene& scene, const geometry::InstanceTable& table, bool editable,
              kernel::SceneView& view, const std::stop_token& stop);

  kernel::Shapes shapes() const { return shapes_held_; }
  const light::TriangleRun& merged_run() const { return merged_run_; }
  const std::vector<light::TriangleRun>& mesh_runs() const { return mesh_runs_; }

 private:
  struct Place {
    uint32_t node = 0;
    uint32_t triangle = 0;
  };
  struct Piece {
    accel::WideTree tree;
    geometry::Triangles triangles;
    uint32_t count = 0;               // Of the primitives in each of its states.
    std::optional<double> looseness;  // When it was built. Only a mesh that deforms has it.
    std::optional<Place> place;
    bool is_uploaded = false;
  };
  // The pieces of meshes that are gone, by the counts that a deformation keeps.
  using MeshCounts = std::tuple<scene::Shape, size_t, size_t, uint32_t>;
  using Spares = std::multimap<MeshCounts, Piece>;

  static MeshCounts counts_of(const scene::Mesh& mesh);
  Spares take_spares(const scene::Scene& scene);
  Piece build(const geometry::Triangles& gathered, size_t states, Piece* spare,
              const std::stop_token& stop) const;
  Piece build(const scene::Mesh& mesh, Piece* spare, const std::stop_token& stop) const;
  void upload_motion(const geometry::InstanceTable& table, kernel::BvhView& view);
  void place(std::span<Piece* const> pieces, size_t top_nodes, bool leave_room);

  ItemCache<scene::Mesh, std::optional<Piece>> meshes_;
  std::vector<geometry::Part> merged_parts_;
  std::vector<std::shared_ptr<const scene::Mesh>>
      merged_meshes_;  // Keeps the parts' addresses theirs.
  std::optional<Piece> merged_;
  light::TriangleRun merged_run_;
  std::vector<light::TriangleRun> mesh_runs_;

  // Pieces are appended behind the top level until an array is full; then all are placed anew.
  Buffer nodes_, shapes_, normals_;
  size_t top_room_ = 0;
  Place end_;

  Buffer motions_, poses_;
  bool blurs_ = true;
  kernel::Shapes shapes_held_ = kernel::Shapes::Triangles;
};

}  // namespace kiln
