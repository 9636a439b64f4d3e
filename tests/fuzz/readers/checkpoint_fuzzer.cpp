// A checkpoint is either refused with an Error, or gives only tiles that were really saved.

#include "engine/base/error.h"
#include "engine/checkpoint/checkpoint_file.h"
#include "tests/fuzz/readers/input_file.h"

namespace kiln::checkpoint {
namespace {

constexpr uint64_t kTiles = 2;
constexpr size_t kFilmBytes = 64;

Description description() {
  return {.scene = {{.name = "the camera", .hash = 1}, {.name = "the setting seed", .hash = 2}},
          .pixel_bytes = 1,
          .tile_size = 8};
}

std::vector<std::byte> film_of(uint64_t tile, uint64_t samples) {
  return std::vector(kFilmBytes, std::byte(tile * 16 + samples));
}

void write_seed(const std::string& path) {
  std::filesystem::remove(path);
  CheckpointFile file(path, description());
  file.set_tiles(kTiles, kFilmBytes);
  for (uint64_t tile = 0; tile < kTiles; ++tile) {
    std::vector<std::byte> unused(kFilmBytes);
    file.load(tile, unused);
    for (const uint64_t samples : {1, 2})
      file.save({.samples = samples, .seconds = 0.5}, film_of(tile, samples));
  }
}

void read(const std::string& path) try {
  CheckpointFile file(path, description());
  if (file.tile_size() == 0) std::abort();
  file.set_tiles(kTiles, kFilmBytes);
  for (uint64_t tile = 0; tile < kTiles; ++tile) {
    std::vector<std::byte> film(kFilmBytes);
    const std::optional<TileState> state = file.load(tile, film);
    if (state && (film != film_of(tile, state->samples) || state->seconds != 0.5)) std::abort();
  }
} catch (const Error&) {
}

}  // namespace
}  // namespace kiln::checkpoint

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  kiln::checkpoint::write_seed("checkpoint_fuzzer.seed");
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  kiln::checkpoint::read(kiln::input_file({data, size}, false));
  return 0;
}
