#pragma once

// UDIM images: one picture for each unit square of the UV plane, in rows of ten.

#include "kernel/nodes/node.h"

namespace kiln::kernel {

constexpr int kTilesInRow = 10;

struct TileRowIn {
  float3 vector;
  ImageRef outside;  // What the rows before this one found.
  float row;
  ImageRef tiles[kTilesInRow];
};

struct TileOut {
  float3 vector;
  ImageRef image;
};

// Cycles rounds towards zero, so the first row and column also cover the squares below zero.
KERNEL_FN TileOut pick_tile(const TileRowIn& in) {
  const float3 corner = {truncf(in.vector.x), truncf(in.vector.y), 0};
  ImageRef image = in.outside;
  KERNEL_UNROLL
  for (int column = 0; column < kTilesInRow; ++column) {
    if (corner.y == in.row && corner.x == float(column)) image = in.tiles[column];
  }
  return {in.vector - corner, image};
}

}  // namespace kiln::kernel
