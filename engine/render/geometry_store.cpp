#include "engine/render/geometry_store.h"

#include <algorithm>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/kernel_types.h"
#include "engine/geometry/pieces.h"

namespace kiln {
namespace {

constexpr size_t kMaxSceneTriangles = size_t{1} << 30;

geometry::Triangles gather_within_limit(std::span<const geometry::Part> parts) {
  size_t count = 0;
  for (const geometry::Part& part : parts) count += part.mesh->triangle_corners.size();
  if (count > kMaxSceneTriangles)
    throw Error(ErrorKind::InvalidArgument, "The scene has more than 2^30 triangles");
  return geometry::gather_triangles(parts);
}

}  // namespace

GeometryStore::Piece GeometryStore::build(const geometry::Triangles& gathered, size_t states,
                                          const std::stop_token& stop) const {
  const size_t traced = blurs_ ? states : 1;
  accel::WideTree tree = accel::build_triangle_tree(
      std::span(gathered.shapes).first(gathered.shapes.size() / states * traced), stop, traced);
  geometry::Triangles ordered = geometry::reordered(gathered, tree.leaves, states);
  const auto count = uint32_t(tree.leaves.size());
  tree.leaves = {};
  return {std::move(tree), std::move(ordered), std::nullopt, count};
}

GeometryStore::Piece GeometryStore::build(const scene::Mesh& mesh,
                                          const std::stop_token& stop) const {
  std::vector<geometry::Part> states(1 + mesh.motion_steps, {&mesh});
  for (uint32_t i = 0; i < states.size(); ++i) states[i].state = i;
  return build(mesh.shape == scene::Shape::Triangles
                   ? gather_within_limit(states)
                   : geometry::gather_pieces(mesh, kMaxSceneTriangles),
               states.size(), stop);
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
    if (piece->place) continue;
    nodes_.write(end_.node, accel::relocated(piece->tree, end_.node, end_.triangle));
    shapes_.write(end_.triangle, piece->triangles.shapes);
    normals_.write(end_.triangle, piece->triangles.normals);
    piece->place = end_;
    end_.node += piece->tree.nodes.size();
    end_.triangle += piece->triangles.shapes.size();
  }
}

void GeometryStore::update(const scene::Scene& scene, const geometry::InstanceTable& table,
                           bool leave_room, kernel::SceneView& view, const std::stop_token& stop) {
  drop_stale(meshes_, scene.meshes);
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

  std::vector<Piece*> pieces(needed.size());
  parallel_for_each(needed.size(), 1 + needed.size() / 256, [&](size_t i) {
    const auto& [mesh, piece] = needed[i];
    if (!*piece)
      *piece =
          mesh != nullptr ? build(*mesh, stop) : build(gather_within_limit(merged_parts_), 1, stop);
    pieces[i] = &**piece;
  });
  place(pieces, accel::top_level_room(items.size()), leave_room);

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
