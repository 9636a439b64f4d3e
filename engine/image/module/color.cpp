#include <OpenColorIO/OpenColorIO.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <mutex>
#include <string>
#include <system_error>

#include "engine/image/module/functions.h"

namespace ocio = OCIO_NAMESPACE;

struct KilnColorTransform {
  ocio::ConstCPUProcessorRcPtr processor;
};

namespace kiln::image_module {
namespace {

// OpenColorIO reads transforms only from a path.
class MemoryFile {
 public:
  explicit MemoryFile(const char* text) : descriptor_(memfd_create("transform", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw std::system_error(errno, std::generic_category());
    std::ofstream(path()) << text;
  }
  ~MemoryFile() { close(descriptor_); }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace

KilnColorTransform* find_transform(const char* config_path, const char* color_space) {
  const auto config = ocio::Config::CreateFromFile(config_path);
  return new KilnColorTransform{
      config->getProcessor(color_space, ocio::ROLE_SCENE_LINEAR)->getDefaultCPUProcessor()};
}

KilnColorTransform* parse_transform(const char* ctf) {
  // OpenColorIO remembers files by path, and the same path comes back with other contents.
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  ocio::ClearAllCaches();
  const MemoryFile file(ctf);
  const auto transform = ocio::FileTransform::Create();
  transform->setSrc(file.path().c_str());
  return new KilnColorTransform{
      ocio::Config::CreateRaw()->getProcessor(transform)->getDefaultCPUProcessor()};
}

void apply_transform(const KilnColorTransform* transform, float* rgba, size_t count) {
  ocio::PackedImageDesc row(rgba, static_cast<long>(count), 1, 4);
  transform->processor->apply(row);
}

void free_transform(KilnColorTransform* transform) { delete transform; }

}  // namespace kiln::image_module
