#pragma once

// Operations that the shader compiler inserts on its own.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

struct LuminanceIn {
  float3 color;
  float3 primaries;  // Their luminances in the working space.
};
KERNEL_FN ValueOut color_to_value(const LuminanceIn& in) { return {dot(in.color, in.primaries)}; }

KERNEL_FN ValueOut vector_to_value(const VectorOut& in) { return {average(in.vector)}; }
KERNEL_FN ValueOut value_to_integer(const ValueOut& in) { return {truncf(in.value)}; }

struct MixWeightsIn {
  float weight, factor;
};
struct MixWeightsOut {
  float first, second;
};
KERNEL_FN MixWeightsOut mix_weights(const MixWeightsIn& in) {
  return {in.weight * (1 - saturate(in.factor)), in.weight * saturate(in.factor)};
}

struct AddWeightsIn {
  float first, second;
};
KERNEL_FN ValueOut add_weights(const AddWeightsIn& in) { return {in.first + in.second}; }

struct TransformPointIn {
  float3 vector;
  Transform transform;
};
KERNEL_FN VectorOut apply_transform(const TransformPointIn& in) {
  return {transform_point(in.transform, in.vector)};
}

KERNEL_FN VectorOut normalize_vector(const VectorOut& in) { return {normalize_or(in.vector, {})}; }

}  // namespace kiln::kernel
