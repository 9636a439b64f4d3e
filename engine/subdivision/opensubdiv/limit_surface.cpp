#include "engine/subdivision/limit_surface.h"

#include <opensubdiv/far/patchMap.h>
#include <opensubdiv/far/patchTableFactory.h>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "engine/base/error.h"

namespace kiln::subdivision {
namespace {

namespace osd = OpenSubdiv::Far;
using kernel::float3;
using kernel::float4;
using Rules = OpenSubdiv::Sdc::Options;

constexpr float kSharpest = 10;       // OpenSubdiv's sharpness of a crease that never rounds off.
constexpr size_t kMostControls = 20;  // Those of a Gregory patch.

// NOLINTBEGIN(readability-identifier-naming): OpenSubdiv calls these.
struct Control {
  float4 value = {};
  void Clear() { value = {}; }
  void AddWithWeight(const Control& other, float weight) { value = value + other.value * weight; }
};
// NOLINTEND(readability-identifier-naming)

// The corners of a vertex share a value where they are equal, and have a seam where they are not.
struct UvMap {
  std::vector<Control> values;
  std::vector<int> of_corners;

  UvMap(const Cage& cage, Values given) : of_corners(cage.corners.size()) {
    const auto key = [&](uint32_t corner) {
      const float4 uv = given[cage.corners[corner].in_mesh];
      return std::tuple(cage.corners[corner].vertex, uv.x, uv.y);
    };
    std::vector<uint32_t> order(cage.corners.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, key);
    for (size_t i = 0; i < order.size(); ++i) {
      if (i == 0 || key(order[i - 1]) != key(order[i]))
        values.push_back({given[cage.corners[order[i]].in_mesh]});
      of_corners[order[i]] = int(values.size() - 1);
    }
  }
};

struct Creases {
  std::vector<int> edge_ends, vertices;
  std::vector<float> of_edges, of_vertices;

  Creases(const Cage& cage, std::span<const float> vertex_creases) {
    std::vector<uint32_t> valences(cage.vertex_count);
    std::vector<float> softest(cage.vertex_count, 1);
    for (const Cage::Edge& edge : cage.edges) {
      for (const uint32_t vertex : edge.vertices) {
        ++valences[vertex];
        softest[vertex] = std::min(softest[vertex], edge.crease);
        if (edge.crease > 0) edge_ends.push_back(int(vertex));
      }
      if (edge.crease > 0) of_edges.push_back(kSharpest * std::min(edge.crease, 1.0f));
    }
    for (uint32_t i = 0; i < cage.vertex_count; ++i) {
      // As in Cycles, a vertex with only two edges takes on the crease that both have.
      const float own = vertex_creases.empty() ? 0 : vertex_creases[i];
      const float crease = own + (valences[i] == 2 ? softest[i] : 0);
      if (crease <= 0) continue;
      vertices.push_back(int(i));
      of_vertices.push_back(kSharpest * std::min(crease, 1.0f));
    }
  }
};

Rules rules_of(const geometry::CageRules& given) {
  constexpr Rules::FVarLinearInterpolation kUvRules[] = {
      Rules::FVAR_LINEAR_ALL,           Rules::FVAR_LINEAR_CORNERS_ONLY,
      Rules::FVAR_LINEAR_CORNERS_PLUS1, Rules::FVAR_LINEAR_CORNERS_PLUS2,
      Rules::FVAR_LINEAR_BOUNDARIES,    Rules::FVAR_LINEAR_NONE};
  Rules rules;
  rules.SetVtxBoundaryInterpolation(given.keeps_corners ? Rules::VTX_BOUNDARY_EDGE_AND_CORNER
                                                        : Rules::VTX_BOUNDARY_EDGE_ONLY);
  rules.SetFVarLinearInterpolation(kUvRules[size_t(given.uv_smooth)]);
  return rules;
}

std::unique_ptr<osd::TopologyRefiner> refiner_of(const geometry::Mesh& mesh, const Cage& cage,
                                                 std::span<const UvMap> uv_maps) {
  const geometry::CageRules rules = mesh.cage.value_or(geometry::CageRules{});
  const Creases creases(cage, rules.vertex_creases.span());
  std::vector<int> sizes, vertices;
  for (const Cage::Face& face : cage.faces) sizes.push_back(int(face.size));
  for (const Cage::Corner& corner : cage.corners) vertices.push_back(int(corner.vertex));
  std::vector<osd::TopologyDescriptor::FVarChannel> channels(uv_maps.size());
  for (size_t i = 0; i < channels.size(); ++i) {
    channels[i].numValues = int(uv_maps[i].values.size());
    channels[i].valueIndices = uv_maps[i].of_corners.data();
  }

  osd::TopologyDescriptor topology;
  topology.numVertices = int(cage.vertex_count);
  topology.numFaces = int(sizes.size());
  topology.numVertsPerFace = sizes.data();
  topology.vertIndicesPerFace = vertices.data();
  topology.numCreases = int(creases.of_edges.size());
  topology.creaseVertexIndexPairs = creases.edge_ends.data();
  topology.creaseWeights = creases.of_edges.data();
  topology.numCorners = int(creases.vertices.size());
  topology.cornerVertexIndices = creases.vertices.data();
  topology.cornerWeights = creases.of_vertices.data();
  topology.numFVarChannels = int(channels.size());
  topology.fvarChannels = channels.data();
  using Factory = osd::TopologyRefinerFactory<osd::TopologyDescriptor>;
  std::unique_ptr<osd::TopologyRefiner> refiner(Factory::Create(
      topology, Factory::Options(OpenSubdiv::Sdc::SCHEME_CATMARK, rules_of(rules))));
  if (!refiner) {
    throw Error(ErrorKind::InvalidArgument,
                "Adaptive subdivision cannot smooth \"" + mesh.name +
                    "\": one of its faces or vertices has more than 65535 edges");
  }
  return refiner;
}

std::unique_ptr<osd::PatchTable> patches_of(osd::TopologyRefiner& refiner, Isolation isolation) {
  const bool has_uv_maps = refiner.GetNumFVarChannels() > 0;
  osd::PatchTableFactory::Options options(isolation.levels);
  options.SetEndCapType(osd::PatchTableFactory::Options::ENDCAP_GREGORY_BASIS);
  options.useInfSharpPatch = isolation.stops_at_sharp_creases;
  options.generateFVarTables = has_uv_maps;
  options.generateFVarLegacyLinearPatches = false;
  options.generateVaryingTables = options.generateVaryingLocalPoints = false;
  osd::TopologyRefiner::AdaptiveOptions adaptive(int(isolation.levels));
  adaptive.useInfSharpPatch = isolation.stops_at_sharp_creases;
  adaptive.considerFVarChannels = has_uv_maps;
  refiner.RefineAdaptive(adaptive);
  return std::unique_ptr<osd::PatchTable>(osd::PatchTableFactory::Create(refiner, options));
}

float4 weighted(std::span<const Control> controls, osd::ConstIndexArray chosen,
                const float* weights) {
  float4 sum = {};
  for (int i = 0; i < chosen.size(); ++i) sum = sum + controls[chosen[i]].value * weights[i];
  return sum;
}

class PatchedSurface final : public LimitSurface {
 public:
  PatchedSurface(const geometry::Mesh& mesh, const Cage& cage, std::vector<UvMap> uv_maps,
                 Isolation isolation)
      : uv_maps_(std::move(uv_maps)),
        refiner_(refiner_of(mesh, cage, uv_maps_)),
        patches_(patches_of(*refiner_, isolation)),
        finder_(*patches_) {}

  Field of_vertices(Values values, bool with_normals) const override {
    const int refined = refiner_->GetNumVerticesTotal();
    std::vector<Control> controls(refined + patches_->GetNumLocalPoints());
    for (int i = 0; i < refiner_->GetLevel(0).GetNumVertices(); ++i) controls[i].value = values[i];
    Control* coarse = controls.data();
    for (int level = 1; level <= refiner_->GetMaxLevel(); ++level) {
      Control* fine = coarse + refiner_->GetLevel(level - 1).GetNumVertices();
      osd::PrimvarRefiner(*refiner_).Interpolate(level, coarse, fine);
      coarse = fine;
    }
    patches_->ComputeLocalPointValues(controls.data(), controls.data() + refined);

    return [this, with_normals, controls = std::move(controls)](const Site& site) -> Sample {
      const osd::PatchTable::PatchHandle& patch = patch_at(site);
      const osd::ConstIndexArray chosen = patches_->GetPatchVertices(patch);
      float weights[kMostControls], by_u[kMostControls], by_v[kMostControls];
      patches_->EvaluateBasis(patch, site.uv.x, site.uv.y, weights, with_normals ? by_u : nullptr,
                              with_normals ? by_v : nullptr);
      const float4 value = weighted(controls, chosen, weights);
      if (!with_normals) return {value};
      const float3 across =
          cross(xyz(weighted(controls, chosen, by_u)), xyz(weighted(controls, chosen, by_v)));
      return {value, normalize_or(across, {0, 0, 1})};
    };
  }

  Field of_uv_map(size_t index) const override {
    const int map = int(index), refined = refiner_->GetNumFVarValuesTotal(map);
    std::vector<Control> controls = uv_maps_[index].values;
    controls.resize(refined + patches_->GetNumLocalPointsFaceVarying(map));
    Control* coarse = controls.data();
    for (int level = 1; level <= refiner_->GetMaxLevel(); ++level) {
      Control* fine = coarse + refiner_->GetLevel(level - 1).GetNumFVarValues(map);
      osd::PrimvarRefiner(*refiner_).InterpolateFaceVarying(level, coarse, fine, map);
      coarse = fine;
    }
    patches_->ComputeLocalPointValuesFaceVarying(controls.data(), controls.data() + refined, map);

    return [this, map, controls = std::move(controls)](const Site& site) -> Sample {
      const osd::PatchTable::PatchHandle& patch = patch_at(site);
      float weights[kMostControls];
      patches_->EvaluateBasisFaceVarying(patch, site.uv.x, site.uv.y, weights, nullptr, nullptr,
                                         nullptr, nullptr, nullptr, map);
      return {weighted(controls, patches_->GetPatchFVarValues(patch, map), weights)};
    };
  }

 private:
  // There is always one, as no face is a hole and every boundary is interpolated.
  const osd::PatchTable::PatchHandle& patch_at(const Site& site) const {
    return *finder_.FindPatch(int(site.patch), kernel::clamp(site.uv.x, 0.0f, 1.0f),
                              kernel::clamp(site.uv.y, 0.0f, 1.0f));
  }

  std::vector<UvMap> uv_maps_;
  std::unique_ptr<osd::TopologyRefiner> refiner_;
  std::unique_ptr<osd::PatchTable> patches_;
  osd::PatchMap finder_;
};

}  // namespace

bool has_limit_surfaces() { return true; }

std::unique_ptr<LimitSurface> LimitSurface::of(const geometry::Mesh& mesh, const Cage& cage,
                                               std::span<const Values> uv_maps,
                                               Isolation isolation) {
  std::vector<UvMap> maps;
  for (const Values& values : uv_maps) maps.emplace_back(cage, values);
  return std::make_unique<PatchedSurface>(mesh, cage, std::move(maps), isolation);
}

}  // namespace kiln::subdivision
