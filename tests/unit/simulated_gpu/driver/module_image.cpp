#include "tests/unit/simulated_gpu/driver/module_image.h"

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>

namespace kiln::simulated {
namespace {

constexpr int kInvalidImage = 200;
constexpr int kNoBinaryForGpu = 209;
constexpr int kInvalidPtx = 218;
constexpr int kUnsupportedPtxVersion = 222;

// The start of a 64-bit ELF file, as a cubin is.
struct ElfHeader {
  uint8_t identity[8], abi_version, unused[23];
  uint64_t segments_offset, sections_offset;
  uint32_t flags;
  uint16_t own_bytes, segment_bytes, segments, section_bytes, sections, section_of_names;
};

}  // namespace

ModuleImage::ModuleImage(const void* image) {
  const auto* text = static_cast<const char*>(image);
  is_ptx = std::strncmp(text, "\177ELF", 4) != 0;
  if (is_ptx) {
    bytes = text;
    const char* target = std::strstr(text, ".target sm_");
    const char* release = std::strstr(text, "release ");
    int major = 0;
    int minor = 0;
    if (target && release && std::sscanf(release, "release %d.%d", &major, &minor) == 2) {
      std::sscanf(target, ".target sm_%d", &architecture);
    }
    cuda_version = major * 1000 + minor * 10;
    return;
  }
  ElfHeader header;
  std::memcpy(&header, image, sizeof header);
  bytes.assign(text,
               std::max(header.sections_offset + size_t{header.sections} * header.section_bytes,
                        header.segments_offset + size_t{header.segments} * header.segment_bytes));
  // The number moved up by a byte with version 8 of the format.
  architecture = int(header.flags >> (header.abi_version >= 8 ? 8 : 0) & 0xFF);
}

int ModuleImage::load_result(int gpu_architecture, int driver_version) const {
  if (architecture == 0) return kInvalidImage;
  if (architecture > gpu_architecture) return is_ptx ? kInvalidPtx : kNoBinaryForGpu;
  if (is_ptx) return cuda_version > driver_version ? kUnsupportedPtxVersion : 0;
  return architecture / 10 == gpu_architecture / 10 ? 0 : kNoBinaryForGpu;
}

}  // namespace kiln::simulated
