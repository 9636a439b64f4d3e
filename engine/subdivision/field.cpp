#include "engine/subdivision/field.h"

namespace kiln::subdivision {

Field linear_field(const Cage& cage, Values values, scene::Domain domain) {
  using kernel::float4;
  const auto at_corner = [&cage, values, domain](const Cage::Face& face, uint32_t k) {
    const Cage::Corner& corner = cage.corners[face.corner(k)];
    return values[domain == scene::Domain::Corner ? corner.in_mesh : corner.vertex];
  };
  std::vector<float4> centres;
  for (const Cage::Face& face : cage.faces) {
    float4 sum = {};
    for (uint32_t k = 0; k < face.size; ++k) sum = sum + at_corner(face, k);
    centres.push_back(sum * (1 / float(face.size)));
  }
  return [&cage, at_corner, centres = std::move(centres)](const Site& site) -> Sample {
    const auto between = [&](float4 a, float4 b, float4 c, float4 d) {
      return mix(mix(a, b, site.uv.x), mix(d, c, site.uv.x), site.uv.y);
    };
    const Cage::Face& face = cage.face_of(site.patch);
    const uint32_t k = site.patch - face.first_patch;
    const float4 own = at_corner(face, k), next = at_corner(face, k + 1),
                 before = at_corner(face, k + face.size - 1);
    if (face.is_quad()) return {between(own, next, at_corner(face, 2), before)};
    return {between(own, mix(own, next, 0.5f), centres[cage.patch_faces[site.patch]],
                    mix(own, before, 0.5f))};
  };
}

}  // namespace kiln::subdivision
