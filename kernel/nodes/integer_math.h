#pragma once

// The Integer Math and Boolean Math nodes. Integers travel between nodes as floats.

#include "kernel/nodes/math.h"

namespace kiln::kernel {

NODE_MENU(IntegerOperation, ADD, SUBTRACT, MULTIPLY, MULTIPLY_ADD, ABSOLUTE, NEGATE, POWER, MINIMUM,
          MAXIMUM, SIGN, DIVIDE, DIVIDE_ROUND, DIVIDE_FLOOR, DIVIDE_CEIL, FLOORED_MODULO, MODULO,
          GCD, LCM);

KERNEL_FN float greatest_common_divisor(float first, float second) {
  auto a = uint32_t(min(fabsf(first), 4e9f)), b = uint32_t(min(fabsf(second), 4e9f));
  KERNEL_NO_UNROLL
  for (int step = 0; step < 48 && b != 0; ++step) {  // The 48th Fibonacci number has 33 bits.
    const uint32_t rest = a % b;
    a = b;
    b = rest;
  }
  return float(a);
}

KERNEL_FN float whole_power(float base, float exponent) {
  if (exponent < 0 && fabsf(base) != 1) return 0;
  float result = 1;
  KERNEL_NO_UNROLL
  for (auto bits = uint32_t(min(fabsf(exponent), 4e9f)); bits != 0; bits >>= 1, base *= base) {
    if ((bits & 1) != 0) result *= base;
  }
  return result;
}

struct IntegerMathIn {
  float a, b, c;
  IntegerOperation operation;
};

KERNEL_FN ValueOut integer_math(const IntegerMathIn& in) {
  using Op = IntegerOperation;
  const float a = truncf(in.a), b = truncf(in.b);
  const float ratio = quotient(a, b);
  switch (in.operation) {
    case Op::ADD: return {a + b};
    case Op::SUBTRACT: return {a - b};
    case Op::MULTIPLY: return {a * b};
    case Op::MULTIPLY_ADD: return {a * b + truncf(in.c)};
    case Op::ABSOLUTE: return {fabsf(a)};
    case Op::NEGATE: return {-a};
    case Op::POWER: return {whole_power(a, b)};
    case Op::MINIMUM: return {min(a, b)};
    case Op::MAXIMUM: return {max(a, b)};
    case Op::SIGN: return {sign_of(a)};
    case Op::DIVIDE: return {truncf(ratio)};
    case Op::DIVIDE_ROUND: return {roundf(ratio)};
    case Op::DIVIDE_FLOOR: return {floorf(ratio)};
    case Op::DIVIDE_CEIL: return {ceilf(ratio)};
    case Op::FLOORED_MODULO: return {b != 0 ? a - floorf(ratio) * b : 0.0f};
    case Op::MODULO: return {b != 0 ? a - truncf(ratio) * b : 0.0f};
    default: break;
  }
  const float divisor = greatest_common_divisor(a, b);
  return {in.operation == Op::GCD ? divisor : fabsf(quotient(a, divisor) * b)};
}

NODE_MENU(BooleanOperation, AND, OR, NOT, NAND, NOR, XNOR, XOR, IMPLY, NIMPLY);

struct BooleanMathIn {
  float a, b;
  BooleanOperation operation;
};

KERNEL_FN ValueOut boolean_math(const BooleanMathIn& in) {
  // A hexadecimal digit for each operation, from the right; its bit number a + 2b is the result.
  constexpr uint64_t kTruthTables = 0x2D69175E8;
  const uint32_t row = (in.a > 0 ? 1 : 0) + (in.b > 0 ? 2 : 0);
  return {float(kTruthTables >> (4 * uint32_t(in.operation) + row) & 1)};
}

}  // namespace kiln::kernel
