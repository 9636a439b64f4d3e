#include "tests/unit/simulated_gpu/driver/module_image.h"

#include <elf.h>

#include <algorithm>
#include <cstdio>
#include <cstring>

namespace kiln::simulated {
namespace {

constexpr int kInvalidImage = 200;
constexpr int kNoBinaryForGpu = 209;
constexpr int kInvalidPtx = 218;
constexpr int kUnsupportedPtxVersion = 222;

}  // namespace

ModuleImage::ModuleImage(const void* image) {
  const auto* text = static_cast<const char*>(image);
  is_ptx = std::strncmp(text, ELFMAG, SELFMAG) != 0;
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
  Elf64_Ehdr header;
  std::memcpy(&header, image, sizeof header);
  bytes.assign(text, std::max(header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr),
                              header.e_phoff + header.e_phnum * sizeof(Elf64_Phdr)));
  // The number moved up by a byte with version 8 of the format.
  architecture = int(header.e_flags >> (header.e_ident[EI_ABIVERSION] >= 8 ? 8 : 0) & 0xFF);
}

int ModuleImage::load_result(int gpu_architecture, int driver_version) const {
  if (architecture == 0) return kInvalidImage;
  if (architecture > gpu_architecture) return is_ptx ? kInvalidPtx : kNoBinaryForGpu;
  if (is_ptx) return cuda_version > driver_version ? kUnsupportedPtxVersion : 0;
  return architecture / 10 == gpu_architecture / 10 ? 0 : kNoBinaryForGpu;
}

}  // namespace kiln::simulated
