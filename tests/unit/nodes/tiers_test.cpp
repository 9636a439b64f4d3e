#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "kernel/nodes/all.h"
#include "tests/unit/nodes/both_tiers.h"

namespace kiln::test {
namespace {

using kernel::Opcode;
using shader::Word;
using shader::Words;

constexpr Opcode kEveryOperation[] = {
#define OPERATION(function, variant) Opcode::function,
#include "kernel/nodes/operations.def"
};

// The other tests' inputs are constants, which fold away. Here each operation reaches the bytecode.
TEST(Tiers, EveryOperationRunsInBoth) {
  for (const Opcode opcode : kEveryOperation) {
    const shader::Operation& tested = shader::operation(opcode);
    // A pure operation takes any bits. The others hold indices, for which only 0 is in range here.
    const bool is_pure = tested.run != nullptr;
    const bool adds_lobes = opcode >= Opcode::diffuse_bsdf && opcode <= Opcode::specular_layer;
    std::mt19937 random(static_cast<uint32_t>(opcode));
    shader::Ir ir;
    const Words position = ir.call(Opcode::point_position, {});
    const Words weights = ir.call(Opcode::mix_weights, {position[2], Word::of(0.25f)});
    Words inputs(tested.input_words);
    for (size_t i = 0; i < inputs.size(); ++i) {
      const bool is_number = is_pure || (adds_lobes && i + 2 < inputs.size());
      if (is_number) inputs[i] = i % 4 == 0 ? weights[0] : Word::of(float(random() % 1000) / 1000);
    }
    const Words outputs = ir.call(opcode, inputs, shader::kScatters, weights[0]);
    for (const Word& output : outputs) {
      ir.call(Opcode::emission,
              shader::join({Words(3, output), Words(4, Word::of(float(random() % 9 + 1)))}),
              shader::kEmits, weights[0]);
    }

    shader::CompiledMaterial material = {};
    material.surface = assemble(ir.instructions(), shader::kScatters | shader::kEmits);
    const uint32_t header = kernel::header_of(static_cast<uint32_t>(opcode), inputs.size());
    EXPECT_NE(std::ranges::find(material.surface.words, header), material.surface.words.end());
    shader::LinkedMaterials linked =
        shader::link(std::array<const shader::CompiledMaterial*, 1>{&material});
    linked.images.push_back(scene::kNoId);
    linked.tables.assign(opcode == Opcode::sky_texture ? 1 << 22 : 256, 0.5f);
    run_in_both_tiers(tested.name, linked);
  }
}

}  // namespace
}  // namespace kiln::test
