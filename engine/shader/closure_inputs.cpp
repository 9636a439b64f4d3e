#include "engine/shader/inputs.h"
#include "kernel/nodes/all.h"

namespace kiln::shader {

using kernel::Opcode;

namespace {

// The solid share, then the thin one.
Words wall_shares(NodeReader& node, std::string_view id) {
  const Word whole = node.input(id, 1)[0];
  if (node.is_always("Thin Wall", 0)) return {whole, Word::of(0)};
  return node.ir().call(Opcode::mix_weights, {whole, node.input("Thin Wall", 1)[0]});
}

// Its vector, its value and its alpha.
Words curve_attribute(NodeReader& node, const char* name) {
  return node.ir().call(Opcode::point_attribute,
                        join({node.offset(), {node.ir().attribute({AttributeKind::Named, name})}}));
}

}  // namespace

Words roughness_of(NodeReader& node, Anisotropy style) {
  const bool principled = style == Anisotropy::Principled;
  const char* anisotropy = principled ? "Anisotropic" : "Anisotropy";
  Words inputs = node.input("Roughness", 1);
  if (!node.is_always(anisotropy, 0)) {
    inputs = join({inputs,
                   node.input(anisotropy, 1),
                   node.input(principled ? "Anisotropic Rotation" : "Rotation", 1),
                   node.input("Tangent", 3, Implicit::Tangent),
                   node.input("Normal", 3, Implicit::Normal),
                   {Word::of_bits(style != Anisotropy::Glossy ? 1 : 0)}});
  }
  return node.ir().call(Opcode::roughness, inputs);
}

bool has_film(NodeReader& node) { return !node.is_always("Thin Film Thickness", 0); }
bool has_film_on_metal(NodeReader& node) {
  return node.version().has(Behaviour::FilmOnMetal) && has_film(node);
}
bool has_dispersion(NodeReader& node) {
  return !node.is_always("Transmission Dispersion Scale", 0);
}

Words film_of(NodeReader& node) {
  return join({node.input("Thin Film Thickness", 1), node.input("Thin Film IOR", 1, 1.33f)});
}

Words solid_share_of(NodeReader& node, std::string_view id) { return {wall_shares(node, id)[0]}; }
Words thin_share_of(NodeReader& node, std::string_view id) { return {wall_shares(node, id)[1]}; }

Words glass_sheet_of(NodeReader& node) {
  return node.ir().call(
      Opcode::glass_sheet,
      join({node.input("Base Color", 3), node.input("Specular Tint", 3, 1),
            node.input("Normal", 3, Implicit::Normal), thin_share_of(node, "Transmission Weight"),
            node.input("Roughness", 1), node.input("IOR", 1, 1.5f), film_of(node)}));
}

Words hair_parameters_of(NodeReader& node) {
  const bool varies = !node.is_always("Random Color", 0) || !node.is_always("Random Roughness", 0);
  const Words random = varies && !node.is_linked("Random")
                           ? slice(curve_attribute(node, "curve_random"), 0, 1)
                           : node.input("Random", 1);
  const bool has_one_roughness = node.property("model").text == "HUANG";
  return node.ir().call(
      Opcode::hair_parameters,
      join({node.input("Color", 3),
            node.input("Tint", 3, 1),
            node.input("Absorption Coefficient", 3),
            node.input("Melanin", 1),
            node.input("Melanin Redness", 1),
            node.input("Roughness", 1),
            node.input(has_one_roughness ? "Roughness" : "Radial Roughness", 1),
            random,
            node.input("Random Color", 1),
            node.input("Random Roughness", 1),
            {Word::of_bits(node.menu("parametrization", menu_items(kernel::HairColoring{})))}}));
}

Words curve_normal_of(NodeReader& node) {
  return node.is_always("Aspect Ratio", 1) ? Words(3) : slice(curve_attribute(node, "N"), 0, 3);
}

}  // namespace kiln::shader
