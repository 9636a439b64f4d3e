#pragma once

#include "kernel/nodes/math.h"

namespace kiln::kernel {

// Calls function(a, b, c) on each component. The components rotate through one call, which keeps
// the code small without indexing them.
template <typename Function>
KERNEL_FN float3 componentwise(float3 a, float3 b, float3 c, const Function& function) {
  KERNEL_NO_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    a = {a.y, a.z, function(a.x, b.x, c.x)};
    b = {b.y, b.z, b.x};
    c = {c.y, c.z, c.x};
  }
  return a;
}

NODE_MENU(VectorOperation, ADD, SUBTRACT, MULTIPLY, MULTIPLY_ADD, CROSS_PRODUCT, PROJECT, REFLECT,
          REFRACT, FACEFORWARD, DOT_PRODUCT, DISTANCE, LENGTH, SCALE, NORMALIZE, ABSOLUTE, MINIMUM,
          MAXIMUM, ROUND, FLOOR, CEIL, FRACTION, SINE, COSINE, TANGENT, DIVIDE, POWER, SIGN, MODULO,
          WRAP, SNAP);

struct VectorMathIn {
  float3 a, b, c;
  float scale;
  VectorOperation operation;
};

struct VectorMathOut {
  float3 vector;
  float value;
};

KERNEL_FN float3 refracted(float3 incident, float3 normal, float ratio) {
  const float cosine = dot(normal, incident);
  const float leaving = 1 - ratio * ratio * (1 - cosine * cosine);
  return leaving < 0 ? float3{} : incident * ratio - normal * (ratio * cosine + sqrtf(leaving));
}

KERNEL_FN VectorMathOut vector_math(const VectorMathIn& in) {
  using Op = VectorOperation;
  const float3 a = in.a, b = in.b, c = in.c;
  switch (in.operation) {
    case Op::ADD: return {a + b, 0};
    case Op::SUBTRACT: return {a - b, 0};
    case Op::MULTIPLY: return {a * b, 0};
    case Op::MULTIPLY_ADD: return {a * b + c, 0};
    case Op::CROSS_PRODUCT: return {cross(a, b), 0};
    case Op::PROJECT: return {b * safe_divide(dot(a, b), dot(b, b)), 0};
    case Op::REFLECT: return {-reflect(a, normalize_or(b, {})), 0};
    case Op::REFRACT: return {refracted(a, normalize_or(b, {}), in.scale), 0};
    case Op::FACEFORWARD: return {dot(b, c) < 0 ? a : -a, 0};
    case Op::DOT_PRODUCT: return {{}, dot(a, b)};
    case Op::DISTANCE: return {{}, length(a - b)};
    case Op::LENGTH: return {{}, length(a)};
    case Op::SCALE: return {a * in.scale, 0};
    case Op::NORMALIZE: return {normalize_or(a, {}), 0};
    case Op::ABSOLUTE: return {abs(a), 0};
    case Op::MINIMUM: return {min(a, b), 0};
    case Op::MAXIMUM: return {max(a, b), 0};
    case Op::ROUND: return {floor(a + splat(0.5f)), 0};
    case Op::FLOOR: return {floor(a), 0};
    case Op::CEIL: return {-floor(-a), 0};
    case Op::FRACTION: return {a - floor(a), 0};
    default: break;
  }
  const auto on_one_axis = [&](float x, float y, float z) {
    switch (in.operation) {
      case Op::SINE: return sinf(x);
      case Op::COSINE: return cosf(x);
      case Op::TANGENT: return tanf(x);
      case Op::DIVIDE: return quotient(x, y);
      case Op::POWER: return power(x, y);
      case Op::SIGN: return sign_of(x);
      case Op::MODULO: return truncated_modulo(x, y);
      case Op::WRAP: return wrap_between(x, y, z);
      default: return snap(x, y);
    }
  };
  return {componentwise(a, b, c, on_one_axis), 0};
}

struct NormalIn {
  float3 normal, direction;
};

KERNEL_FN VectorMathOut normal_dot(const NormalIn& in) {
  const float3 direction = normalize_or(in.direction, {});
  return {direction, dot(direction, normalize_or(in.normal, {}))};
}

struct ComponentIn {
  float3 vector;
  float index;
};

KERNEL_FN ValueOut vector_component(const ComponentIn& in) {
  return {in.index > -1 && in.index < 3 ? component(in.vector, int(in.index)) : 0.0f};
}

}  // namespace kiln::kernel
