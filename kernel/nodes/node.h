#pragma once

// What nodes are made of. A node is a function from a struct of inputs to a struct of outputs:
//
//   Out node(const In&)                                   folded when its inputs are constants
//   Out node(const In&, const ShadingPoint&)              reads the point or the scene
//   Out node(const In&, Closures&)                        adds emission or transparency
//   Out node(const In&, const ShadingPoint&, Closures&)   adds lobes
//
// The structs hold only 32-bit members: float, float3, Transform, integers, menus and the types
// below. Colours and vectors are both float3. list.def ties them to Blender's sockets.

#include "kernel/geometry/surface.h"

// Declares a menu whose items have Blender's identifiers. Write `_2D` for "2D".
#ifdef __CUDACC__
#define NODE_MENU(Name, ...) enum class Name : uint32_t { __VA_ARGS__ }
#else
#define NODE_MENU(Name, ...)                                      \
  enum class Name : uint32_t;                                     \
  constexpr const char* menu_items(Name) { return #__VA_ARGS__; } \
  enum class Name : uint32_t { __VA_ARGS__ }
#endif

namespace kiln::kernel {

struct Switch {
  uint32_t on;
};

// `size` entries of SceneView::node_tables.
struct Table {
  uint32_t first;
  uint32_t size;
};

struct ImageRef {
  uint32_t index;  // In SceneView::images.
};

struct AttributeRef {
  uint32_t id;
};

// How far from the point a bump evaluates its height; otherwise zero.
struct Offset {
  float3 position;
  float u, v;
};

struct NoInputs {
  uint32_t unused;
};

struct NoOutputs {
  uint32_t unused;
};

struct ValueOut {
  float value;
};

struct VectorOut {
  float3 vector;
};

struct ColorOut {
  float3 color;
};

struct ColorAlphaOut {
  float3 color;
  float alpha;
};

KERNEL_FN float3 rec709_luminances() { return {0.2126729f, 0.7151522f, 0.0721750f}; }
KERNEL_FN float luminance(float3 color) { return dot(color, rec709_luminances()); }

template <typename Function>
struct Signature;

template <typename Result, typename Inputs, typename... Context>
struct Signature<Result (*)(const Inputs&, Context...)> {
  using In = Inputs;
  using Out = Result;
  // Unlike static members, these take no room in a kernel.
  enum : uint32_t { kInWords = sizeof(In) / 4, kOutWords = sizeof(Out) / 4 };
  static_assert(alignof(In) == 4 && alignof(Out) == 4);
};

template <uint32_t kCount>
struct WordArray {
  uint32_t at[kCount];
};

}  // namespace kiln::kernel
