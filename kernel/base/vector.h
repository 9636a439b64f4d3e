#pragma once

#include "kernel/base/scalar.h"

namespace kiln::kernel {

struct float2 {
  float x, y;
};

struct float3 {
  float x, y, z;
};

// Aligned for 16-byte loads, so it has no place among a node's inputs and outputs.
struct alignas(16) float4 {
  float x, y, z, w;
};

struct uint3 {
  uint32_t x, y, z;
};

KERNEL_FN float3 splat(float value) { return {value, value, value}; }
KERNEL_FN float3 xyz(float4 a) { return {a.x, a.y, a.z}; }
KERNEL_FN float4 with_w(float3 a, float w) { return {a.x, a.y, a.z, w}; }
KERNEL_FN float component(float3 a, int axis) { return axis == 0 ? a.x : axis == 1 ? a.y : a.z; }

KERNEL_FN float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
KERNEL_FN float2 operator-(float2 a, float2 b) { return {a.x - b.x, a.y - b.y}; }
KERNEL_FN float2 operator*(float2 a, float b) { return {a.x * b, a.y * b}; }
KERNEL_FN float2 mix(float2 a, float2 b, float t) { return a + (b - a) * t; }

KERNEL_FN float4 operator+(float4 a, float4 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w};
}
KERNEL_FN float4 operator-(float4 a, float4 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w};
}
KERNEL_FN float4 operator*(float4 a, float b) { return {a.x * b, a.y * b, a.z * b, a.w * b}; }
KERNEL_FN float4 mix(float4 a, float4 b, float t) { return a + (b - a) * t; }

KERNEL_FN float3 operator+(float3 a, float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
KERNEL_FN float3 operator-(float3 a, float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
KERNEL_FN float3 operator*(float3 a, float3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
KERNEL_FN float3 operator/(float3 a, float3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
KERNEL_FN float3 operator-(float3 a) { return {-a.x, -a.y, -a.z}; }
KERNEL_FN float3 operator*(float3 a, float b) { return a * splat(b); }
KERNEL_FN float3 operator*(float a, float3 b) { return b * a; }
KERNEL_FN float3 operator/(float3 a, float b) { return a * (1 / b); }
KERNEL_FN float3& operator+=(float3& a, float3 b) { return a = a + b; }
KERNEL_FN float3& operator*=(float3& a, float3 b) { return a = a * b; }
KERNEL_FN float3& operator*=(float3& a, float b) { return a = a * b; }

KERNEL_FN float3 min(float3 a, float3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
KERNEL_FN float3 max(float3 a, float3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
KERNEL_FN float3 safe_divide(float3 a, float3 b) {
  return {safe_divide(a.x, b.x), safe_divide(a.y, b.y), safe_divide(a.z, b.z)};
}
KERNEL_FN float3 abs(float3 a) { return {fabsf(a.x), fabsf(a.y), fabsf(a.z)}; }
KERNEL_FN float3 floor(float3 a) { return {floorf(a.x), floorf(a.y), floorf(a.z)}; }
KERNEL_FN float3 saturate(float3 a) { return {saturate(a.x), saturate(a.y), saturate(a.z)}; }
KERNEL_FN float3 safe_sqrt(float3 a) { return {safe_sqrt(a.x), safe_sqrt(a.y), safe_sqrt(a.z)}; }
KERNEL_FN float3 non_negative(float3 a) { return max(a, splat(0)); }
KERNEL_FN float3 mix(float3 a, float3 b, float t) { return a + (b - a) * t; }

template <typename Function>
KERNEL_FN float3 each(float3 a, const Function& function) {
  return {function(a.x), function(a.y), function(a.z)};
}
KERNEL_FN float3 exp(float3 a) { return {expf(a.x), expf(a.y), expf(a.z)}; }

KERNEL_FN float sum(float3 a) { return a.x + a.y + a.z; }
KERNEL_FN float average(float3 a) { return sum(a) * (1 / 3.0f); }
KERNEL_FN float largest(float3 a) { return max(max(a.x, a.y), a.z); }
KERNEL_FN float smallest(float3 a) { return min(min(a.x, a.y), a.z); }
KERNEL_FN bool is_zero(float3 a) { return a.x == 0 && a.y == 0 && a.z == 0; }
KERNEL_FN bool is_finite(float3 a) { return is_finite(a.x) && is_finite(a.y) && is_finite(a.z); }

KERNEL_FN float dot(float3 a, float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
KERNEL_FN float3 cross(float3 a, float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
KERNEL_FN float length_squared(float3 a) { return dot(a, a); }
KERNEL_FN float length(float3 a) { return sqrtf(dot(a, a)); }
KERNEL_FN float3 normalize(float3 a) { return a * inverse_sqrt(dot(a, a)); }
KERNEL_FN float3 normalize_or(float3 a, float3 fallback) {
  const float squared = dot(a, a);
  return squared > 1e-36f ? a * inverse_sqrt(squared) : fallback;
}

// Mirrors a direction that points away from the surface.
KERNEL_FN float3 reflect(float3 away, float3 normal) {
  return 2 * dot(normal, away) * normal - away;
}

KERNEL_FN float3 rotate_around(float3 a, float3 axis, float angle) {
  const float cosine = cosf(angle);
  return a * cosine + cross(axis, a) * sinf(angle) + axis * (dot(axis, a) * (1 - cosine));
}

// The value at barycentric (u, v), the weights of the second and the third corner.
template <typename T>
KERNEL_FN T interpolate(T a, T b, T c, float u, float v) {
  return a + (b - a) * u + (c - a) * v;
}

}  // namespace kiln::kernel
