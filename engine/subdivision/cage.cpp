#include "engine/subdivision/cage.h"

#include <ranges>
#include <unordered_map>

#include "engine/scene/faces.h"

namespace kiln::subdivision {

Cage::Cage(const geometry::Mesh& mesh) : vertex_count(mesh.positions.size()) {
  add_faces(mesh);
  add_edges(mesh);
}

void Cage::add_faces(const geometry::Mesh& mesh) {
  const auto add = [&](uint32_t number, const auto& own) {
    faces.push_back(
        {number, uint32_t(corners.size()), uint32_t(own.size()), uint32_t(patch_faces.size())});
    patch_faces.insert(patch_faces.end(), faces.back().is_quad() ? 1 : own.size(),
                       faces.size() - 1);
    for (const uint32_t corner : own) corners.push_back({corner, mesh.corner_vertices[corner], 0});
  };
  if (mesh.triangle_faces.empty()) {
    for (uint32_t i = 0; i < mesh.triangle_corners.size(); ++i) {
      if (const scene::Index3& own = mesh.triangle_corners[i]; own[0] != own[1]) add(i, own);
    }
    return;
  }
  const std::vector<scene::FaceExtent> extents = scene::face_extents(mesh);
  for (uint32_t i = 0; i < extents.size(); ++i) {
    if (!extents[i].is_hidden)
      add(i, std::views::iota(extents[i].first_corner, extents[i].last_corner + 1));
  }
}

void Cage::add_edges(const geometry::Mesh& mesh) {
  const auto key_of = [](const std::array<uint32_t, 2>& ends) {
    return uint64_t{std::min(ends[0], ends[1])} << 32 | std::max(ends[0], ends[1]);
  };
  std::unordered_map<uint64_t, uint32_t> known(corners.size());
  for (uint32_t i = 0; i < faces.size(); ++i) {
    for (uint32_t side = 0; side < faces[i].size; ++side) {
      Corner& corner = corners[faces[i].corner(side)];
      const std::array ends = {corner.vertex, corners[faces[i].corner(side + 1)].vertex};
      const auto [entry, is_new] = known.try_emplace(key_of(ends), edges.size());
      if (is_new) edges.push_back({ends, i, side});
      corner.edge = entry->second;
    }
  }
  const Array<float> creases = mesh.cage ? mesh.cage->edge_creases : Array<float>();
  for (size_t i = 0; i < creases.size(); ++i) {
    if (creases[i] <= 0) continue;
    if (const auto found = known.find(key_of(mesh.edges[i])); found != known.end())
      edges[found->second].crease = creases[i];
  }
}

}  // namespace kiln::subdivision
