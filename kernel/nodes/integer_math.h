#pragma once

// The Integer Math and Boolean Math nodes.

#include "kernel/nodes/math.h"

namespace kiln::kernel {

NODE_MENU(IntegerOperation, ADD, SUBTRACT, MULTIPLY, MULTIPLY_ADD, ABSOLUTE, NEGATE, POWER, MINIMUM,
          MAXIMUM, SIGN, DIVIDE, DIVIDE_ROUND, DIVIDE_FLOOR, DIVIDE_CEIL, FLOORED_MODULO, MODULO,
          GCD, LCM);

// All 32 bits, as two floats. Nodes that want a float read only the first.
struct Integer {
  float rounded, rest;
};

// Unsigned, so that arithmetic wraps around as it does in Cycles.
KERNEL_FN uint32_t wrapped(float value) {
  return fabsf(value) < 0x1p31f ? uint32_t(int(value)) : 1u << 31;
}

KERNEL_FN uint32_t wrapped(Integer value) { return wrapped(value.rounded) + wrapped(value.rest); }

KERNEL_FN uint32_t magnitude_of(uint32_t value) { return int(value) < 0 ? 0 - value : value; }

KERNEL_FN uint32_t greatest_common_divisor(uint32_t a, uint32_t b) {
  KERNEL_NO_UNROLL
  for (int step = 0; step < 48 && b != 0; ++step) {  // The 48th Fibonacci number has 33 bits.
    const uint32_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

KERNEL_FN uint32_t whole_power(uint32_t base, uint32_t exponent) {
  if (int(exponent) < 0 && magnitude_of(base) != 1) return 0;
  uint32_t result = 1;
  KERNEL_NO_UNROLL
  for (uint32_t bits = magnitude_of(exponent); bits != 0; bits >>= 1, base *= base) {
    if ((bits & 1) != 0) result *= base;
  }
  return result;
}

// The operations from DIVIDE on. They share one division, which a GPU has no instruction for.
KERNEL_FN uint32_t divide_integers(IntegerOperation operation, uint32_t a, uint32_t b) {
  using Op = IntegerOperation;
  const uint32_t dividend = magnitude_of(a);
  const uint32_t divisor =
      operation >= Op::GCD ? greatest_common_divisor(dividend, magnitude_of(b)) : magnitude_of(b);
  if (operation == Op::GCD || divisor == 0) return divisor;
  uint32_t whole = dividend / divisor;
  if (operation == Op::LCM) return magnitude_of(whole * b);

  const uint32_t rest = dividend - whole * divisor;
  const bool is_negative = int(a ^ b) < 0;
  const bool floors = operation == Op::DIVIDE_FLOOR || operation == Op::FLOORED_MODULO;
  const bool rounds_outwards = operation == Op::DIVIDE_ROUND ? 2 * rest >= divisor
                               : is_negative                 ? floors
                                                             : operation == Op::DIVIDE_CEIL;
  if (rest != 0 && rounds_outwards) ++whole;
  if (is_negative) whole = 0 - whole;
  return operation >= Op::FLOORED_MODULO ? a - whole * b : whole;
}

KERNEL_FN uint32_t operate_on_integers(IntegerOperation operation, uint32_t a, uint32_t b,
                                       uint32_t c) {
  using Op = IntegerOperation;
  switch (operation) {
    case Op::ADD: return a + b;
    case Op::SUBTRACT: return a - b;
    case Op::MULTIPLY: return a * b;
    case Op::MULTIPLY_ADD: return a * b + c;
    case Op::ABSOLUTE: return magnitude_of(a);
    case Op::NEGATE: return 0 - a;
    case Op::POWER: return whole_power(a, b);
    case Op::MINIMUM: return int(a) < int(b) ? a : b;
    case Op::MAXIMUM: return int(a) > int(b) ? a : b;
    case Op::SIGN: return int(a) < 0 ? ~0u : uint32_t(a != 0);
    default: return divide_integers(operation, a, b);
  }
}

struct IntegerMathIn {
  Integer a, b, c;
  IntegerOperation operation;
};

struct IntegerOut {
  Integer value;
};

KERNEL_FN IntegerOut integer_math(const IntegerMathIn& in) {
  const uint32_t result =
      operate_on_integers(in.operation, wrapped(in.a), wrapped(in.b), wrapped(in.c));
  const auto rounded = float(int(result));
  return {{rounded, float(int(result - wrapped(rounded)))}};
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
