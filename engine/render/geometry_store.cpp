#include "engine/render/geometry_store.h"

#include <algorithm>

#include "engine/accel/refit.h"
#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/geometry/pieces.h"

namespace kiln {
namespace {

constexpr size_t kMaxSceneTriangles = size_t{1} << 30;
constexpr double kMostLoosening = 1.25;  // Of a refitted tree, before it is built anew.

geometry::Triangles gather_within_limit(std::span<const geometry::Part> parts) {
  size_t count = 0;
  for (const geometry::Part& part : parts) count += part.mesh->triangle_corners.size();
  if (count > kMaxSceneTriangles)
    throw Error(ErrorKind::InvalidArgument, "The scene has more than 2^30 triangles");
  return geometry::gather_triangles(parts);
}

}  // namespace

GeometryStore::MeshCounts GeometryStore::counts_of(const scene::Mesh& mesh) {
  return {mesh.shape, mesh.positions.size(), mesh.triangle_corners.size(), mesh.motion_steps};
}

GeometryStore::Spares GeometryStore::take_spares(const scene::Scene& scene) {
  Spares spares;
  for (auto& [mesh, piece] : drop_stale(meshes_, scene.meshes)) {
    if (piece) spares.emplace(counts_of(*mesh), std::move(*piece));
  }
  return spares;
}

// A mesh's first deformation builds anew, so that meshes that stay as they are pay nothing.
GeometryStore::Piece GeometryStore::build(const geometry::Triangles& gathered, size_t states,
                                          Piece* spare, const std::stop_token& stop) const {
  const size_t traced = blurs_ ? states : 1;
  const auto shapes = std::span(gathered.shapes).first(gathered.shapes.size() / states * traced);
  const auto refits = [&](Piece& old) {
    if (!old.looseness) return false;
    const std::optional<double> looseness = accel::refit(old.tree, shapes, traced);
    return looseness && *looseness <= kMostLoosening * *old.looseness;
  };
  Piece piece;
  if (spare != nullptr && refits(*spare)) {
    piece = std::move(*spare);
    piece.is_uploaded = false;
  } else {
    piece.tree = accel::build_triangle_tree(shapes, stop, traced);
    if (spare != nullptr) piece.looseness = accel::refit(piece.tree, shapes, traced);
  }
  piece.triangles = geometry::reordered(gathered, piece.tree.leaves, states);
  piece.count = uint32_t(piece.tree.leaves.size());
  if (!piece.looseness) piece.tree.leaves = {};
  return piece;
}

GeometryStore::Piece GeometryStore::build(const scene::Mesh& mesh, Piece* spare,
                                          const std::stop_token& stop) const {
  std::vector<geometry::Part> states(1 + mesh.motion_steps, {&mesh});
  for (uint32_t i = 0; i < states.size(); ++i) states[i].state = i;
  return build(mesh.shape == scene::Shape::Triangles
                   ? gather_within_limit(states)
                   : geometry::gather_pieces(mesh, kMaxSceneTriangles),
               states.size(), spare, stop);
}

void GeometryStore::upload_motion(const geometry::InstanceTable& table, kernel::BvhView& view) {
  std::vector<kernel::Motion> motions = table.motions;
  for (size_t i = 0; i < motions.size(); ++i) {
    if (motions[i].shape_count != 0)
      motions[i].stride = mesh_runs_[table.instances[i].surface.mesh].triangles.size();
  }
  view.motions = motions_.upload(motions);
  view.poses = poses_.upload(table.poses);
  view.blurs = blurs_ && !motions.empty() ? 1 : 0;
  if (view.blurs != 0) shapes_held_ = kernel::Shapes::Moving;
}

void GeometryStore::place(std::span<Piece* const> pieces, size_t top_nodes, bool leave_room) {
  const auto total = [&](bool placed_too) {
    std::pair<size_t, size_t> nodes_and_triangles;
    for (const Piece* piece : pieces) {
      if (piece->place && !placed_too) continue;
      nodes_and_triangles.first += piece->tree.nodes.size();
      nodes_and_triangles.second += piece->triangles.shapes.size();
    }
    return nodes_and_triangles;
  };
  const auto [new_nodes, new_triangles] = total(false);
  if (top_nodes > top_room_ || (end_.node + new_nodes) * sizeof(kernel::BvhNode) > nodes_.bytes() ||
      (end_.triangle + new_triangles) * sizeof(kernel::Triangle) > shapes_.bytes()) {
    const auto [nodes, triangles] = total(true);
    if (triangles > kMaxSceneTriangles)
      throw Error(ErrorKind::InvalidArgument, "The scene has more than 2^30 triangles");
    const auto with_room = [&](size_t count) {
      return leave_room ? count + count / 2 + 1024 : count;
    };
    for (auto& [mesh, piece] : meshes_) {
      if (piece) piece->place.reset();
    }
    if (merged_) merged_->place.reset();
    top_room_ = with_room(top_nodes);
    end_ = {uint32_t(top_room_), 0};
    nodes_.reserve<kernel::BvhNode>(top_room_ + with_room(nodes));
    shapes_.reserve<kernel::Triangle>(with_room(triangles));
    normals_.reserve<kernel::TriangleNormals>(with_room(triangles));
  }

  for (Piece* piece : pieces) {
    if (piece->place && piece->is_uploaded) continue;
    const Place at = piece->place.value_or(end_);
    nodes_.write(at.node, accel::relocated(piece->tree, at.node, at.triangle));
    shapes_.write(at.triangle, piece->triangles.shapes);
    normals_.write(at.triangle, piece->triangles.normals);
    piece->is_uploaded = true;
    if (std::exchange(piece->place, at)) continue;
    end_.node += piece->tree.nodes.size();
    end_.triangle += piece->triangles.shapes.size();
  }
}

void GeometryStore::update(const scene::Scene& scene, const geometry::InstanceTable& table,
                           bool editable, kernel::SceneView& view, const std::stop_token& stop) {
  Spares spares = take_spares(scene);
  if (!editable) spares.clear();
  if (std::exchange(blurs_, scene.settings.motion_blur) != scene.settings.motion_blur)
    std::erase_if(meshes_, [](const auto& entry) { return entry.first->motion_steps != 0; });
  shapes_held_ = kernel::Shapes::Triangles;
  std::vector<std::shared_ptr<const scene::Mesh>> meshes;
  for (const auto& [id, mesh] : scene.meshes) meshes.push_back(mesh);

  // Pieces are numbered as they are first needed; the merged one is last.
  std::vector<geometry::Part> merged_parts;
  std::vector<std::shared_ptr<const scene::Mesh>> merged_meshes;
  std::vector<std::pair<const scene::Mesh*, std::optional<Piece>*>> needed;
  std::map<const scene::Mesh*, uint32_t> piece_numbers;
  std::vector<accel::TopItem> items;
  for (const auto& [object, first_instance, mesh] : table.placed) {
    if (mesh == kernel::kNone) continue;
    if (table.meshes[mesh]->shape != scene::Shape::Triangles) shapes_held_ = kernel::Shapes::Curves;
    for (uint32_t i = 0; i < object->transforms.size(); ++i) {
      const kernel::Instance& instance = table.instances[first_instance + i];
      if ((instance.surface.flags & kernel::kVanished) != 0) continue;
      if ((instance.surface.flags & kernel::kMerged) != 0) {
        merged_parts.push_back({table.meshes[mesh], first_instance + i, object->transforms[i],
                                traced_visibility(*object)});
        merged_meshes.push_back(meshes[mesh]);
        continue;
      }
      const auto [number, is_new] = piece_numbers.try_emplace(table.meshes[mesh], needed.size());
      if (is_new) needed.emplace_back(table.meshes[mesh], &meshes_[meshes[mesh]]);
      items.push_back({number->second, first_instance + i, traced_visibility(*object),
                       &instance.to_world, &instance.to_object});
      if (!blurs_ || table.motions.empty()) continue;
      const kernel::Motion& motion = table.motions[first_instance + i];
      items.back().poses = std::span(table.poses).subspan(motion.first_pose, motion.pose_count);
    }
  }
  if (merged_parts != merged_parts_) merged_.reset();
  merged_parts_ = std::move(merged_parts);
  merged_meshes_ = std::move(merged_meshes);
  if (!merged_parts_.empty()) {
    items.push_back({uint32_t(needed.size()), kernel::kNone, kernel::kAllRays | kernel::kRaycastRay,
                     nullptr, nullptr});
    needed.emplace_back(nullptr, &merged_);
  }

  std::vector<Spares::node_type> matches(needed.size());
  for (size_t i = 0; i < needed.size(); ++i) {
    const auto& [mesh, piece] = needed[i];
    if (mesh != nullptr && !*piece) matches[i] = spares.extract(counts_of(*mesh));
  }
  spares.clear();
  std::vector<Piece*> pieces(needed.size());
  parallel_for_each(needed.size(), 1 + needed.size() / 256, [&](size_t i) {
    const auto& [mesh, piece] = needed[i];
    if (!*piece) {
      *piece = mesh != nullptr ? build(*mesh, matches[i] ? &matches[i].mapped() : nullptr, stop)
                               : build(gather_within_limit(merged_parts_), 1, nullptr, stop);
    }
    pieces[i] = &**piece;
  });
  place(pieces, accel::top_level_room(items.size()), editable);

  std::vector<accel::PlacedTree> trees;
  for (const Piece* piece : pieces)
    trees.push_back({&piece->tree, piece->place.value().node, piece->place.value().triangle});
  nodes_.write(0, accel::build_top_level(trees, items, stop));
  view.bvh = {nodes_.as<kernel::BvhNode>(), shapes_.as<kernel::Triangle>()};
  view.normals = normals_.as<kernel::TriangleNormals>();

  const auto run_of = [&](size_t number) {
    return light::TriangleRun{
        std::span(pieces[number]->triangles.shapes).first(pieces[number]->count),
        trees[number].first_triangle};
  };
  merged_run_ = merged_ ? run_of(pieces.size() - 1) : light::TriangleRun{};
  mesh_runs_.clear();
  for (const scene::Mesh* mesh : table.meshes) {
    const auto number = piece_numbers.find(mesh);
    mesh_runs_.push_back(number == piece_numbers.end() ? light::TriangleRun{}
                                                       : run_of(number->second));
  }
  upload_motion(table, view.bvh);
}

}  // namespace kiln
