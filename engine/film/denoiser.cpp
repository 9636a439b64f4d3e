#include "engine/film/denoiser.h"

#include <filesystem>
#include <optional>
#include <vector>

#include "engine/base/error.h"
#include "engine/base/paths.h"
#include "engine/base/shared_library.h"
#include "engine/base/system_names.h"

namespace kiln::film {
namespace {

// The part of Open Image Denoise 2's C interface that Kiln calls; building needs no header of it.
struct Oidn {
  struct Device;
  struct Buffer;
  struct Filter;
  enum DeviceType : int { kCpu = 1 };
  enum Status : int { kOk = 0, kOutOfMemory = 4, kCancelled = 6 };
  enum Format : int { kFloat3 = 3 };
  enum Quality : int { kFast = 4, kBalanced = 5, kHigh = 6 };

  explicit Oidn(const SharedLibrary& library) {
    library.bind(new_device, "oidnNewDevice");
    library.bind(new_cuda_device, "oidnNewCUDADevice");
    library.bind(commit_device, "oidnCommitDevice");
    library.bind(set_device_bool, "oidnSetDeviceBool");
    library.bind(get_device_int, "oidnGetDeviceInt");
    library.bind(get_device_error, "oidnGetDeviceError");
    library.bind(release_device, "oidnReleaseDevice");
    library.bind(new_buffer, "oidnNewBuffer");
    library.bind(write_buffer, "oidnWriteBuffer");
    library.bind(read_buffer, "oidnReadBuffer");
    library.bind(release_buffer, "oidnReleaseBuffer");
    library.bind(new_filter, "oidnNewFilter");
    library.bind(set_filter_image, "oidnSetFilterImage");
    library.bind(set_shared_filter_image, "oidnSetSharedFilterImage");
    library.bind(set_filter_bool, "oidnSetFilterBool");
    library.bind(set_filter_int, "oidnSetFilterInt");
    library.bind(set_filter_float, "oidnSetFilterFloat");
    library.bind(set_filter_monitor, "oidnSetFilterProgressMonitorFunction");
    library.bind(commit_filter, "oidnCommitFilter");
    library.bind(execute_filter, "oidnExecuteFilter");
    library.bind(release_filter, "oidnReleaseFilter");
  }

  Device* (*new_device)(DeviceType) = nullptr;
  Device* (*new_cuda_device)(const int* ordinals, void* const* streams, int count) = nullptr;
  void (*commit_device)(Device*) = nullptr;
  void (*set_device_bool)(Device*, const char* name, bool) = nullptr;
  int (*get_device_int)(Device*, const char* name) = nullptr;
  Status (*get_device_error)(Device*, const char** message) = nullptr;
  void (*release_device)(Device*) = nullptr;
  Buffer* (*new_buffer)(Device*, size_t bytes) = nullptr;
  void (*write_buffer)(Buffer*, size_t offset, size_t bytes, const void*) = nullptr;
  void (*read_buffer)(Buffer*, size_t offset, size_t bytes, void*) = nullptr;
  void (*release_buffer)(Buffer*) = nullptr;
  Filter* (*new_filter)(Device*, const char* type) = nullptr;
  void (*set_filter_image)(Filter*, const char* name, Buffer*, Format, size_t width, size_t height,
                           size_t offset, size_t pixel_stride, size_t row_stride) = nullptr;
  void (*set_shared_filter_image)(Filter*, const char* name, void* pixels, Format, size_t width,
                                  size_t height, size_t offset, size_t pixel_stride,
                                  size_t row_stride) = nullptr;
  void (*set_filter_bool)(Filter*, const char* name, bool) = nullptr;
  void (*set_filter_int)(Filter*, const char* name, int) = nullptr;
  void (*set_filter_float)(Filter*, const char* name, float) = nullptr;
  void (*set_filter_monitor)(Filter*, bool (*go_on)(void* user, double done), void* user) = nullptr;
  void (*commit_filter)(Filter*) = nullptr;
  void (*execute_filter)(Filter*) = nullptr;
  void (*release_filter)(Filter*) = nullptr;
};

template <typename Object>
using Handle = std::shared_ptr<Object>;

template <typename Object>
Handle<Object> owned(Object* object, void (*release)(Object*)) {
  return object != nullptr ? Handle<Object>(object, release) : nullptr;
}

SharedLibrary open_library(const std::string& hint) {
  const std::string name = system_names().denoiser;
  std::string causes;
  if (!hint.empty()) {
    const std::filesystem::path place = hint;
    const std::filesystem::path file = is_folder(place) ? place / name : place;
    if (const char* needed = system_names().denoiser_needs)
      const SharedLibrary stays_open(file.parent_path() / needed);
    SharedLibrary hinted(file);
    if (hinted) return hinted;
    causes = hinted.why_not() + "; ";
  }
  SharedLibrary installed(name);
  if (installed) return installed;
  throw Error(ErrorKind::Device,
              "Open Image Denoise 2 was not found (" + causes + installed.why_not() + ")");
}

// All that the filters depend on.
struct Layout {
  uint32_t width;
  uint32_t height;
  size_t color_channels;
  bool has_albedo;
  bool has_normal;
  DenoiseOptions options;
  float input_scale;
  bool operator==(const Layout&) const = default;
};

Layout layout_of(const DenoiseFrame& frame, const DenoiseOptions& options) {
  const size_t pixels = size_t{frame.width} * frame.height;
  const auto fits = [&](std::span<const float> guide) {
    return guide.empty() || guide.size() == 3 * pixels;
  };
  if ((frame.color.size() != 3 * pixels && frame.color.size() != 4 * pixels) ||
      !fits(frame.albedo) || !fits(frame.normal)) {
    throw Error(ErrorKind::InvalidArgument, "The passes to denoise do not match the frame's size");
  }
  const bool has_albedo = !frame.albedo.empty();
  return {frame.width,
          frame.height,
          frame.color.size() / pixels,
          has_albedo,
          has_albedo && !frame.normal.empty(),
          options,
          frame.input_scale};
}

}  // namespace

struct Denoiser::State {
  explicit State(const std::string& hint) : oidn(open_library(hint)) {}

  void check() const {
    const char* message = nullptr;
    const Oidn::Status status = oidn.get_device_error(device.get(), &message);
    if (status == Oidn::kOk) return;
    const ErrorKind kind = status == Oidn::kCancelled     ? ErrorKind::Cancelled
                           : status == Oidn::kOutOfMemory ? ErrorKind::OutOfMemory
                                                          : ErrorKind::Device;
    throw Error(kind, std::string("Open Image Denoise: ") + (message ? message : "failed"));
  }

  void open(std::optional<int> gpu) {
    release_filters();
    pair_filter = nullptr;
    void* const default_stream = nullptr;
    device =
        owned(gpu ? oidn.new_cuda_device(&*gpu, &default_stream, 1) : oidn.new_device(Oidn::kCpu),
              oidn.release_device);
    check();
    // Pinned threads would stay on cores that the renderer's threads are using.
    if (!gpu) oidn.set_device_bool(device.get(), "setAffinity", false);
    oidn.commit_device(device.get());
    check();
    on_gpu = gpu.has_value();
  }

  void release_filters() {
    layout.reset();
    filters.clear();
    color = albedo = normal = nullptr;
  }

  Oidn::Quality quality(DenoiseQuality wanted) const {
    constexpr int kFirstVersionWithFast = 20300;
    if (wanted == DenoiseQuality::High) return Oidn::kHigh;
    const bool has_fast = oidn.get_device_int(device.get(), "version") >= kFirstVersionWithFast;
    return wanted == DenoiseQuality::Fast && has_fast ? Oidn::kFast : Oidn::kBalanced;
  }

  Handle<Oidn::Filter> new_filter(DenoiseQuality wanted) {
    Handle<Oidn::Filter> filter = owned(oidn.new_filter(device.get(), "RT"), oidn.release_filter);
    check();
    oidn.set_filter_int(filter.get(), "quality", quality(wanted));
    oidn.set_filter_monitor(
        filter.get(),
        [](void* token, double) { return !static_cast<std::stop_token*>(token)->stop_requested(); },
        &stop);
    return filter;
  }

  void set_color_options(Oidn::Filter* filter, bool has_normal, DenoiseOptions options) const {
    oidn.set_filter_bool(filter, "hdr", true);
    oidn.set_filter_bool(filter, "cleanAux",
                         has_normal && options.prefilter != DenoisePrefilter::Fast);
  }

  void build_filters(const Layout& wanted) {
    release_filters();
    const auto new_image = [&](size_t channels) {
      const size_t bytes = channels * sizeof(float) * wanted.width * wanted.height;
      auto buffer = owned(oidn.new_buffer(device.get(), bytes), oidn.release_buffer);
      check();
      return buffer;
    };
    const auto set_image = [&](const char* name, const Handle<Oidn::Buffer>& buffer) {
      const size_t channels = buffer == color ? wanted.color_channels : 3;
      oidn.set_filter_image(filters.back().get(), name, buffer.get(), Oidn::kFloat3, wanted.width,
                            wanted.height, 0, channels * sizeof(float), 0);
    };
    const auto add_filter_in_place = [&](const char* name, const Handle<Oidn::Buffer>& buffer) {
      filters.push_back(new_filter(wanted.options.quality));
      set_image(name, buffer);
      set_image("output", buffer);
    };

    color = new_image(wanted.color_channels);
    if (wanted.has_albedo) albedo = new_image(3);
    if (wanted.has_normal) normal = new_image(3);
    if (wanted.options.prefilter == DenoisePrefilter::Accurate) {
      if (albedo) add_filter_in_place("albedo", albedo);
      if (normal) add_filter_in_place("normal", normal);
    }
    add_filter_in_place("color", color);
    if (albedo) set_image("albedo", albedo);
    if (normal) set_image("normal", normal);
    set_color_options(filters.back().get(), wanted.has_normal, wanted.options);
    if (wanted.input_scale > 0)
      oidn.set_filter_float(filters.back().get(), "inputScale", wanted.input_scale);
    for (const auto& filter : filters) oidn.commit_filter(filter.get());
    check();
    layout = wanted;
  }

  void run(const DenoiseFrame& frame, const Layout& wanted) {
    if (layout != wanted) build_filters(wanted);
    oidn.write_buffer(color.get(), 0, frame.color.size_bytes(), frame.color.data());
    if (albedo) oidn.write_buffer(albedo.get(), 0, frame.albedo.size_bytes(), frame.albedo.data());
    if (normal) oidn.write_buffer(normal.get(), 0, frame.normal.size_bytes(), frame.normal.data());
    for (const auto& filter : filters) {
      throw_if_stopped(stop);
      oidn.execute_filter(filter.get());
      check();
    }
    oidn.read_buffer(color.get(), 0, frame.color.size_bytes(), frame.color.data());
    check();
  }

  // A filter that only gets other pointers is ready again at once.
  void run(const DenoisePair& pair) {
    if (!pair_filter) pair_filter = new_filter(DenoiseQuality::Balanced);
    Oidn::Filter* const filter = pair_filter.get();
    const auto set_image = [&](const char* name, float* pixels) {
      oidn.set_shared_filter_image(filter, name, pixels, Oidn::kFloat3, pair.width, pair.height, 0,
                                   0, 0);
    };
    oidn.set_filter_bool(filter, "hdr", true);
    set_image("albedo", pair.albedo);
    set_image("normal", pair.normal);
    for (float* const pixels : pair.colors) {
      set_image("color", pixels);
      set_image("output", pixels);
      oidn.commit_filter(filter);
      oidn.execute_filter(filter);
      check();
    }
  }

  // The device keeps the networks, so a new filter costs little.
  void run(const DenoiseQuarters& quarters, const DenoiseOptions& options) {
    const auto filter_in_place = [&](const char* name, float* pixels) {
      const Handle<Oidn::Filter> filter = new_filter(options.quality);
      const auto set_image = [&](const char* role, float* image) {
        if (image == nullptr) return;
        oidn.set_shared_filter_image(filter.get(), role, image, Oidn::kFloat3, quarters.width,
                                     quarters.height, 0, 0, 0);
      };
      set_image(name, pixels);
      set_image("output", pixels);
      if (pixels == quarters.color) {
        set_image("albedo", quarters.albedo);
        set_image("normal", quarters.normal);
        set_color_options(filter.get(), quarters.normal != nullptr, options);
      }
      oidn.commit_filter(filter.get());
      oidn.execute_filter(filter.get());
      check();
    };
    constexpr uint32_t kSamplesForCleanGuides = 64;
    if (options.prefilter == DenoisePrefilter::Accurate &&
        quarters.samples < kSamplesForCleanGuides) {
      if (quarters.albedo != nullptr) filter_in_place("albedo", quarters.albedo);
      if (quarters.normal != nullptr) filter_in_place("normal", quarters.normal);
    }
    filter_in_place("color", quarters.color);
  }

  void require_place(bool is_on_gpu) const {
    if (is_on_gpu != on_gpu)
      throw Error(ErrorKind::Device, "Open Image Denoise cannot run on the device that renders");
  }

  Oidn oidn;
  Handle<Oidn::Device> device;
  bool on_gpu = false;
  Handle<Oidn::Buffer> color, albedo, normal;
  std::vector<Handle<Oidn::Filter>> filters;  // In the order they run.
  std::optional<Layout> layout;
  Handle<Oidn::Filter> pair_filter;
  std::stop_token stop;
};

Denoiser::Denoiser(const std::string& library_hint, std::optional<int> gpu)
    : state_(std::make_unique<State>(library_hint)) {
  try {
    state_->open(gpu);
  } catch (const Error&) {
    if (!gpu) throw;
    state_->open(std::nullopt);
  }
}

Denoiser::~Denoiser() = default;

bool Denoiser::on_gpu() const { return state_->on_gpu; }

void Denoiser::warm_up(const DenoiseOptions& options) {
  if (!state_->on_gpu) return;
  constexpr uint32_t kSide = 16;
  std::vector<float> color(size_t{3} * kSide * kSide), guide = color;
  denoise({kSide, kSide, color, guide, guide}, options);
}

void Denoiser::denoise(const DenoiseFrame& frame, const DenoiseOptions& options,
                       const std::stop_token& stop) {
  if (frame.width == 0 || frame.height == 0) return;
  const Layout layout = layout_of(frame, options);
  state_->stop = stop;
  try {
    state_->run(frame, layout);
  } catch (const Error& error) {
    // A scene that fills the card should still get its picture.
    if (!state_->on_gpu || error.kind() != ErrorKind::OutOfMemory) throw;
    state_->open(std::nullopt);
    state_->run(frame, layout);
  }
}

void Denoiser::denoise(const DenoisePair& pair, const std::stop_token& stop) {
  state_->require_place(pair.is_on_gpu);
  state_->stop = stop;
  state_->run(pair);
}

void Denoiser::denoise(const DenoiseQuarters& quarters, const DenoiseOptions& options,
                       const std::stop_token& stop) {
  state_->require_place(quarters.is_on_gpu);
  state_->stop = stop;
  state_->run(quarters, options);
}

}  // namespace kiln::film
