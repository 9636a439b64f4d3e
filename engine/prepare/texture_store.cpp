#include "engine/prepare/texture_store.h"

#include <cmath>
#include <deque>

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/image/grey.h"
#include "engine/image/shrink.h"

namespace kiln {

using namespace std::chrono_literals;

// One thread's copying and freeing is far slower than the bus.
constexpr size_t kUploadsAtOnce = 6;

float TextureSettings::mip_bias() const { return -std::log2(std::max(scale, 1e-6f)); }

DecodedImage ImageDecoder::make(const Inputs& in, const std::stop_token& /*stop*/) {
  const TextureSettings& settings = in.settings;
  CachedFile cached = {image::TiledFile::open(*in.image, settings.color_config, settings.version)};
  if (!cached.file) return {whole(in), {}};
  const uint32_t side = std::max(cached.file->width, cached.file->height);
  while (settings.limit > 0 && side >> cached.skipped_levels > settings.limit &&
         cached.skipped_levels + 1 < cached.file->level_count)
    ++cached.skipped_levels;
  return {{}, cached};
}

image::Texture ImageDecoder::whole(const Inputs& in) {
  image::Texture texture =
      image::load_texture(*in.image, in.settings.color_config, in.settings.version);
  image::shrink(texture, in.settings.limit, in.settings.scale);
  image::compact_if_grey(texture);
  return texture;
}

kernel::Image kernel_image(const image::Texture& texture, const void* texels) {
  return {.texels = texels,
          .width = texture.width,
          .height = texture.height,
          .format = texture.format,
          .srgb = texture.srgb,
          .premultiplied = texture.premultiplied};
}

void TextureDecoder::start(const std::vector<TextureDecoder*>& decoders,
                           const scene::Scene& scene) {
  for (TextureDecoder* decoder : decoders) {
    keep_only(decoder->jobs_, scene.images | std::views::values);
    std::erase_if(decoder->batches_, [](const std::future<void>& batch) {
      return batch.wait_for(0s) == std::future_status::ready;
    });
  }

  struct Task {
    ImageDecoder::Inputs inputs;
    std::vector<std::promise<std::shared_ptr<DecodedImage>>> takers;
  };
  std::vector<Task> tasks;
  for (const auto& [id, source] : scene.images) {
    Task task = {{source, TextureSettings::of(scene.settings)}, {}};
    for (TextureDecoder* decoder : decoders) {
      Job& job = decoder->jobs_[source];
      if (job.inputs != task.inputs) job = {task.inputs, task.takers.emplace_back().get_future()};
    }
    if (!task.takers.empty()) tasks.push_back(std::move(task));
  }
  if (tasks.empty()) return;
  const auto decode = [](Task task) {
    size_t served = 0;
    try {
      const DecodedImage decoded = ImageDecoder::make(task.inputs, {});
      for (; served < task.takers.size(); ++served)
        task.takers[served].set_value(std::make_shared<DecodedImage>(decoded));
    } catch (...) {
      for (; served < task.takers.size(); ++served)
        task.takers[served].set_exception(std::current_exception());
    }
  };
  decoders[0]->batches_.push_back(
      std::async(std::launch::async, [decode, tasks = std::move(tasks)]() mutable {
        parallel_for_each(tasks.size(), 1, [&](size_t i) { decode(std::move(tasks[i])); });
      }));
}

Textures TextureStore::make(const Inputs& in, const std::stop_token& stop) {
  // A texture that the decoder has dropped is held by this store alone.
  std::erase_if(texels_, [](const auto& entry) { return entry.first.use_count() == 1; });
  Textures made;
  std::vector<kernel::Image> records;
  std::vector<CachedFile> files;
  std::deque<std::future<void>> uploads;
  const auto finish_uploads = [&](size_t left) {
    for (; uploads.size() > left; uploads.pop_front()) uploads.front().get();
  };
  for (const scene::Id id : in.used) {
    kernel::Image& record = records.emplace_back();
    CachedFile& cached = files.emplace_back();
    made.widths[id] = 0;
    const auto source = in.images.find(id);
    if (source == in.images.end()) {
      if (id != scene::kNoId)
        made.warnings.push_back("Image " + std::to_string(id) + " is not in the scene");
      continue;
    }
    const TextureDecoder::Pending& pending = decoder_.pending(source->second);
    while (pending.wait_for(20ms) != std::future_status::ready) throw_if_stopped(stop);
    const std::shared_ptr<DecodedImage>& decoded = pending.get();
    image::Texture* texture = &decoded->texture;
    cached = decoded->cached;
    if (cached.file && texture->width == 0 && !in.only_cached.contains(id))
      *texture = ImageDecoder::whole({source->second, in.settings});
    Buffer& buffer = texels_.try_emplace(decoded, device_, "textures").first->second;
    if (!texture->texels.empty()) {
      buffer.reserve<std::byte>(texture->texels.span().size_bytes());
      finish_uploads(kUploadsAtOnce - 1);
      uploads.push_back(std::async(
          std::launch::async,
          [&buffer](Array<std::byte>&& texels) { buffer.write(0, std::exchange(texels, {})); },
          std::exchange(texture->texels, {})));
    }
    record = kernel_image(*texture, buffer.as<void>());
    made.widths[id] = cached.file ? cached.file->width : texture->width;
    const std::string& warning = cached.file ? cached.file->sample.warning : texture->warning;
    if (!warning.empty()) made.warnings.push_back(warning);
  }
  finish_uploads(0);
  made.device_records = records_.upload(records);
  made.cache = cache_.reset(std::move(files));
  made.cache.bias = in.settings.mip_bias();
  return made;
}

}  // namespace kiln
