#pragma once

// Nodes from numbers to a number. Where a result is undefined, it is 0.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

KERNEL_FN float quotient(float a, float b) { return b != 0 ? exact_divide(a, b) : 0.0f; }
KERNEL_FN float sign_of(float a) { return a == 0 ? 0.0f : copysignf(1.0f, a); }
KERNEL_FN float truncated_modulo(float a, float b) { return b != 0 ? fmodf(a, b) : 0.0f; }
KERNEL_FN float snap(float a, float step) { return floorf(quotient(a, step)) * step; }

KERNEL_FN float wrap_between(float a, float high, float low) {
  return high != low ? a - snap(a - low, high - low) : low;
}

KERNEL_FN float power(float base, float exponent) {
  if (exponent == 0) return 1;
  if (base == 0 || (base < 0 && exponent != truncf(exponent))) return 0;
  const float magnitude = powf(fabsf(base), exponent);
  return base < 0 && fract(exponent / 2) != 0 ? -magnitude : magnitude;
}

// How far a cubic smooth minimum lies below the plain one.
KERNEL_FN float smoothing(float a, float b, float width) {
  const float overlap = safe_divide(max(width - fabsf(a - b), 0.0f), width);
  return overlap * overlap * overlap * width * (1 / 6.0f);
}

NODE_MENU(MathOperation, ADD, SUBTRACT, MULTIPLY, DIVIDE, MULTIPLY_ADD, POWER, LOGARITHM, SQRT,
          INVERSE_SQRT, ABSOLUTE, EXPONENT, MINIMUM, MAXIMUM, LESS_THAN, GREATER_THAN, SIGN,
          COMPARE, SMOOTH_MIN, SMOOTH_MAX, ROUND, FLOOR, CEIL, TRUNC, FRACT, MODULO, FLOORED_MODULO,
          WRAP, SNAP, PINGPONG, SINE, COSINE, TANGENT, ARCSINE, ARCCOSINE, ARCTANGENT, ARCTAN2,
          SINH, COSH, TANH, RADIANS, DEGREES);

KERNEL_FN float calculate(MathOperation operation, float a, float b, float c) {
  using Op = MathOperation;
  switch (operation) {
    case Op::ADD: return a + b;
    case Op::SUBTRACT: return a - b;
    case Op::MULTIPLY: return a * b;
    case Op::DIVIDE: return quotient(a, b);
    case Op::MULTIPLY_ADD: return a * b + c;
    case Op::POWER: return power(a, b);
    case Op::LOGARITHM: return a > 0 && b > 0 ? safe_divide(logf(a), logf(b)) : 0.0f;
    case Op::SQRT: return safe_sqrt(a);
    case Op::INVERSE_SQRT: return a > 0 ? inverse_sqrt(a) : 0.0f;
    case Op::ABSOLUTE: return fabsf(a);
    case Op::EXPONENT: return expf(a);
    case Op::MINIMUM: return min(a, b);
    case Op::MAXIMUM: return max(a, b);
    case Op::LESS_THAN: return float(a < b);
    case Op::GREATER_THAN: return float(a > b);
    case Op::SIGN: return sign_of(a);
    case Op::COMPARE: return float(a == b || fabsf(a - b) <= max(c, 0x1p-23f));
    case Op::SMOOTH_MIN: return min(a, b) - smoothing(a, b, c);
    case Op::SMOOTH_MAX: return max(a, b) + smoothing(a, b, c);
    case Op::ROUND: return floorf(a + 0.5f);
    case Op::FLOOR: return floorf(a);
    case Op::CEIL: return ceilf(a);
    case Op::TRUNC: return truncf(a);
    case Op::FRACT: return fract(a);
    case Op::MODULO: return truncated_modulo(a, b);
    case Op::FLOORED_MODULO: return wrap_between(a, b, 0);
    case Op::WRAP: return wrap_between(a, b, c);
    case Op::SNAP: return snap(a, b);
    case Op::PINGPONG: return fabsf(wrap_between(a, b, -b));
    case Op::SINE: return sinf(a);
    case Op::COSINE: return cosf(a);
    case Op::TANGENT: return tanf(a);
    case Op::ARCSINE: return asinf(clamp(a, -1.0f, 1.0f));
    case Op::ARCCOSINE: return safe_acos(a);
    case Op::ARCTANGENT: return atanf(a);
    case Op::ARCTAN2: return a == 0 && b == 0 ? 0.0f : atan2f(a, b);
    case Op::SINH: return sinhf(a);
    case Op::COSH: return coshf(a);
    case Op::TANH: return tanhf(a);
    case Op::RADIANS: return a * (kPi / 180);
    default: return a * (180 / kPi);
  }
}

struct MathIn {
  float a, b, c;
  MathOperation operation;
  Switch clamp;
};

KERNEL_FN ValueOut math(const MathIn& in) {
  const float result = calculate(in.operation, in.a, in.b, in.c);
  return {in.clamp.on != 0 ? saturate(result) : result};
}

NODE_MENU(ClampType, MINMAX, RANGE);

struct ClampIn {
  float value, low, high;
  ClampType type;
};

KERNEL_FN float clamp_between(float value, float a, float b) {
  return clamp(value, min(a, b), max(a, b));
}

KERNEL_FN ValueOut clamp_value(const ClampIn& in) {
  return {in.type == ClampType::RANGE ? clamp_between(in.value, in.low, in.high)
                                      : clamp(in.value, in.low, in.high)};
}

}  // namespace kiln::kernel
