#pragma once

// The faces and edges of a cage, and places on its surface.

#include <vector>

#include "engine/geometry/geometry.h"
#include "engine/geometry/kernel_types.h"

namespace kiln::subdivision {

// As in Ptex, a quad is one patch. Any other face has a patch at each corner, whose u runs from
// there to the middle of the next edge, and whose v to the middle of the edge before.
struct Site {
  uint32_t patch;
  kernel::float2 uv;
};

constexpr kernel::float2 kQuadCorners[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

// It leaves out the mesh's invisible faces, so it has numbers of its own for faces and corners.
struct Cage {
  struct Face {
    uint32_t in_mesh;
    uint32_t first_corner, size, first_patch;

    bool is_quad() const { return size == 4; }
    uint32_t corner(uint32_t k) const { return first_corner + k % size; }
  };
  struct Corner {
    uint32_t in_mesh;
    uint32_t vertex;
    uint32_t edge;  // To the next corner.
  };
  struct Edge {
    std::array<uint32_t, 2> vertices;  // In the order of the first face that has it.
    uint32_t face, side;               // That face, and which of its edges this is.
    float crease = 0;
  };

  explicit Cage(const geometry::Mesh& mesh);

  const Face& face_of(uint32_t patch) const { return faces[patch_faces[patch]]; }

  std::vector<Face> faces;
  std::vector<Corner> corners;
  std::vector<Edge> edges;
  std::vector<uint32_t> patch_faces;
  uint32_t vertex_count;

 private:
  void add_faces(const geometry::Mesh& mesh);
  void add_edges(const geometry::Mesh& mesh);
};

}  // namespace kiln::subdivision
