// The cage's edges are divided first, once for all their faces, so there are no cracks. Each face
// is then cut apart on its own, at points that its sides already have, until all sides are even.

#include "engine/subdivision/splitting.h"

#include <algorithm>
#include <atomic>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/geometry/dicing.h"

namespace kiln::subdivision {
namespace {

using kernel::float2;

// No face needs as many: 16 levels take 32 cuts.
constexpr uint32_t kMostCuts = 48;

// Counts triangles early, so that a rate that is far too fine fails before it fills the memory.
class Budget {
 public:
  Budget(const std::string& name, const std::stop_token& stop) : name_(name), stop_(stop) {}

  void spend(size_t triangles) {
    throw_if_stopped(stop_);
    geometry::check_diced_triangles(name_, spent_ += triangles);
  }

 private:
  const std::string& name_;
  const std::stop_token& stop_;
  std::atomic<size_t> spent_ = 0;
};

// The marks of a line, with the number of the point at the first. The others' follow.
struct Points {
  std::vector<Mark> marks;
  uint32_t first = 0;
};

// Points are numbered by the cage's vertices, then the edges' middles, then the marks of their
// halves.
class DividedEdges {
 public:
  DividedEdges(const Cage& cage, const Ruler& ruler, Budget budget)
      : cage_(cage), halves_(2 * cage.edges.size()) {
    parallel_for_each(halves_.size(), 1 + halves_.size() / 256, [&](size_t half) {
      const Cage::Edge& edge = cage.edges[half / 2];
      const Cage::Face& face = cage.faces[edge.face];
      const uint32_t end = half % 2, corner = (edge.side + end) % face.size;
      const uint32_t patch = face.first_patch + (face.is_quad() ? 0 : corner);
      const float2 middle =
          face.is_quad() ? mix(kQuadCorners[edge.side], kQuadCorners[(edge.side + 1) % 4], 0.5f)
                         : kQuadCorners[end == 0 ? 1 : 3];
      halves_[half].marks =
          ruler.marks({patch, kQuadCorners[face.is_quad() ? corner : 0]}, {patch, middle});
      budget.spend(halves_[half].marks.size());
    });
    count_ = cage.vertex_count + cage.edges.size();
    for (Points& half : halves_) half.first = std::exchange(count_, count_ + half.marks.size());
  }

  uint32_t count() const { return count_; }
  uint32_t middle(const Cage::Corner& start) const { return cage_.vertex_count + start.edge; }

  // Of the edge that starts at this corner: from there, or from its other end, to its middle.
  const Points& half(const Cage::Corner& start, bool from_other_end) const {
    const bool is_reversed = cage_.edges[start.edge].vertices[0] != start.vertex;
    return halves_[2 * size_t{start.edge} + (is_reversed != from_other_end ? 1 : 0)];
  }

 private:
  const Cage& cage_;
  std::vector<Points> halves_;
  uint32_t count_ = 0;
};

// What some faces are split into. The points inside them are numbered after those of the edges.
struct Piece {
  std::vector<Grid> grids;
  std::vector<uint32_t> rims;
  std::vector<Site> sites;
  std::vector<uint32_t> corner_points;
  uint32_t own_points = 0;
};

class FaceSplitter {
 public:
  FaceSplitter(const Cage& cage, const DividedEdges& edges, const Ruler& ruler,
               uint32_t least_cells, Budget& budget, Piece& out)
      : cage_(cage),
        edges_(edges),
        ruler_(ruler),
        least_cells_(least_cells),
        budget_(budget),
        out_(out) {}

  void split(const Cage::Face& face) {
    face_ = face.in_mesh;
    face.is_quad() ? split_quad(face) : split_polygon(face);
  }

 private:
  struct Stop {
    uint32_t corner;
    uint8_t depth = Mark::kEven;
  };
  using Line = std::vector<Stop>;
  using Side = std::span<const Stop>;
  // The two sides along u, and the two along v. Opposite sides run the same way.
  using Region = std::array<std::array<Side, 2>, 2>;

  Stop add_corner(uint32_t point, const Site& site, uint8_t depth = Mark::kEven) {
    out_.sites.push_back(site);
    out_.corner_points.push_back(point);
    return {uint32_t(out_.sites.size() - 1), depth};
  }

  uint32_t add_points(size_t count) {
    return edges_.count() + std::exchange(out_.own_points, out_.own_points + count);
  }

  Points divided(const Site& from, const Site& to, uint32_t least_segments = 1) {
    std::vector<Mark> marks = ruler_.marks(from, to, least_segments);
    const uint32_t first = add_points(marks.size());
    return {std::move(marks), first};
  }

  Line line(Stop from, Stop to, const Points& points) {
    const Site start = out_.sites[from.corner], end = out_.sites[to.corner];
    Line stops = {from};
    uint32_t point = points.first;
    for (const Mark& mark : points.marks)
      stops.push_back(
          add_corner(point++, {start.patch, mix(start.uv, end.uv, mark.at)}, mark.depth));
    stops.push_back(to);
    return stops;
  }

  void split_quad(const Cage::Face& face) {
    const uint32_t patch = face.first_patch;
    std::array<Stop, 4> ends;
    for (uint32_t k = 0; k < 4; ++k)
      ends[k] = add_corner(cage_.corners[face.corner(k)].vertex, {patch, kQuadCorners[k]});
    std::array<Line, 4> sides;
    for (uint32_t k = 0; k < 4; ++k) {
      const Cage::Corner& start = cage_.corners[face.corner(k)];
      const float2 uv = mix(kQuadCorners[k], kQuadCorners[(k + 1) % 4], 0.5f);
      const Stop middle = add_corner(edges_.middle(start), {patch, uv}, 0);
      sides[k] = line(ends[k], middle, edges_.half(start, false));
      const Line rest = line(ends[(k + 1) % 4], middle, edges_.half(start, true));
      sides[k].insert(sides[k].end(), rest.rbegin() + 1, rest.rend());
      if (k >= 2) std::ranges::reverse(sides[k]);
    }
    // Like any other face, it is always cut through the middle of each edge.
    cut({{{sides[0], sides[2]}, {sides[3], sides[1]}}}, 0, 0, 2);
  }

  void split_polygon(const Cage::Face& face) {
    const uint32_t centre = add_points(1);
    std::vector<Points> spokes;  // From the middle of each edge to the centre.
    for (uint32_t patch = face.first_patch; spokes.size() < face.size; ++patch)
      spokes.push_back(divided({patch, kQuadCorners[1]}, {patch, kQuadCorners[2]}));
    for (uint32_t k = 0; k < face.size; ++k) {
      const uint32_t patch = face.first_patch + k, earlier = (k + face.size - 1) % face.size;
      const Cage::Corner &own = cage_.corners[face.corner(k)],
                         &before = cage_.corners[face.corner(earlier)];
      const Stop a = add_corner(own.vertex, {patch, kQuadCorners[0]}),
                 b = add_corner(edges_.middle(own), {patch, kQuadCorners[1]}),
                 c = add_corner(centre, {patch, kQuadCorners[2]}),
                 d = add_corner(edges_.middle(before), {patch, kQuadCorners[3]});
      const Line bottom = line(a, b, edges_.half(own, false)), top = line(d, c, spokes[earlier]),
                 left = line(a, d, edges_.half(before, true)), right = line(b, c, spokes[k]);
      split({{{bottom, top}, {left, right}}}, 0);
    }
  }

  // The stop of its first halving, or 0 if it is even.
  static size_t halving_of(Side side) {
    if (side.size() < 3) return 0;
    const auto found = std::ranges::min_element(side.subspan(1, side.size() - 2), {}, &Stop::depth);
    return found->depth == Mark::kEven ? 0 : &*found - side.data();
  }

  void split(const Region& region, uint32_t cuts) {
    const auto need = [&](size_t axis) {
      const auto& [first, second] = region[axis];
      return halving_of(first) > 0 || halving_of(second) > 0 ? first.size() + second.size() : 0;
    };
    const size_t along_u = need(0), along_v = need(1);
    if (along_u + along_v == 0 || cuts == kMostCuts) return keep(region);
    cut(region, along_u >= along_v ? 0 : 1, cuts, 1);
  }

  // Across the two sides of an axis.
  void cut(const Region& region, size_t axis, uint32_t cuts, uint32_t least_segments) {
    Region before = region, after = region;
    std::array<Stop, 2> ends;
    for (size_t k = 0; k < 2; ++k) {
      const Side side = region[axis][k];
      const size_t halving = halving_of(side), at = halving > 0 ? halving : (side.size() - 1) / 2;
      before[axis][k] = side.first(at + 1);
      after[axis][k] = side.subspan(at);
      ends[k] = side[at];
    }
    const Site from = out_.sites[ends[0].corner], to = out_.sites[ends[1].corner];
    const Line across = line(ends[0], ends[1], divided(from, to, least_segments));
    before[1 - axis][1] = after[1 - axis][0] = across;
    split(before, cuts + 1);
    split(after, cuts + 1);
  }

  void keep(const Region& region) {
    std::array<uint32_t, 4> segments;
    const size_t first_rim = out_.rims.size();
    for (size_t k = 0; k < 4; ++k) {
      const Side side = region[k / 2][k % 2];
      segments[k] = side.size() - 1;
      for (const Stop& stop : side) out_.rims.push_back(stop.corner);
    }
    out_.grids.push_back(
        {.face = face_,
         .segments = segments,
         .columns = std::max({segments[Grid::kBottom], segments[Grid::kTop], least_cells_}),
         .rows = std::max({segments[Grid::kLeft], segments[Grid::kRight], least_cells_}),
         .first_rim = first_rim});
    budget_.spend(out_.grids.back().triangle_count());
  }

  const Cage& cage_;
  const DividedEdges& edges_;
  const Ruler& ruler_;
  const uint32_t least_cells_;
  Budget& budget_;
  Piece& out_;
  uint32_t face_ = 0;
};

// A point becomes a vertex where it is first met, so the numbers do not depend on the pieces.
Layout joined(std::vector<Piece> pieces, uint32_t shared_points) {
  Layout all;
  std::vector<uint32_t> point_vertices(shared_points, kernel::kNone);
  for (Piece& piece : pieces) {
    const uint32_t first_corner = all.sites.size();
    point_vertices.resize(shared_points);
    point_vertices.resize(shared_points + piece.own_points, kernel::kNone);
    for (const uint32_t point : piece.corner_points) {
      if (point_vertices[point] == kernel::kNone) {
        point_vertices[point] = all.vertex_corners.size();
        all.vertex_corners.push_back(all.corner_vertices.size());
      }
      all.corner_vertices.push_back(point_vertices[point]);
    }
    all.sites.insert(all.sites.end(), piece.sites.begin(), piece.sites.end());
    for (const Grid& grid : piece.grids) all.grids.emplace_back(grid).first_rim += all.rims.size();
    for (const uint32_t corner : piece.rims) all.rims.push_back(first_corner + corner);
    piece = {};
  }
  return all;
}

}  // namespace

Layout split_into_grids(const Cage& cage, const Ruler& ruler, uint32_t least_cells,
                        const std::string& name, const std::stop_token& stop) {
  const DividedEdges edges(cage, ruler, Budget(name, stop));
  Budget budget(name, stop);
  // Many for each core, since a few faces near the camera may have most of the work.
  const size_t count = cage.faces.size();
  std::vector<Piece> pieces(std::min(count, size_t{64} * core_count()));
  parallel_for_each(pieces.size(), 1, [&](size_t index) {
    FaceSplitter splitter(cage, edges, ruler, least_cells, budget, pieces[index]);
    for (size_t i = count * index / pieces.size(); i < count * (index + 1) / pieces.size(); ++i)
      splitter.split(cage.faces[i]);
  });
  return joined(std::move(pieces), edges.count());
}

}  // namespace kiln::subdivision
