#include "engine/render/texture_store.h"

#include "engine/base/error.h"
#include "engine/base/tasks.h"
#include "engine/image/grey.h"
#include "engine/image/shrink.h"

namespace kiln {

using namespace std::chrono_literals;

void TextureDecoder::forget_outdated(const scene::Scene& scene, const TextureSettings& settings) {
  if (std::exchange(settings_, settings) != settings) cache_.clear();
  drop_stale(cache_, scene.images);
  std::erase_if(batches_, [](const std::future<void>& batch) {
    return batch.wait_for(0s) == std::future_status::ready;
  });
}

void TextureDecoder::start(const std::vector<TextureDecoder*>& decoders,
                           const scene::Scene& scene) {
  const TextureSettings settings = TextureSettings::of(scene.settings);
  for (TextureDecoder* decoder : decoders) decoder->forget_outdated(scene, settings);

  struct Task {
    std::shared_ptr<const scene::Image> source;
    std::vector<std::promise<std::shared_ptr<image::Texture>>> takers;
  };
  std::vector<Task> tasks;
  for (const auto& [id, source] : scene.images) {
    Task task = {source, {}};
    for (TextureDecoder* decoder : decoders) {
      if (!decoder->cache_.contains(source))
        decoder->cache_[source] = task.takers.emplace_back().get_future();
    }
    if (!task.takers.empty()) tasks.push_back(std::move(task));
  }
  if (tasks.empty()) return;
  const auto decode = [settings](Task task) {
    size_t served = 0;
    try {
      image::Texture texture =
          image::load_texture(*task.source, settings.color_config, settings.blender_version);
      image::shrink(texture, settings.limit, settings.scale);
      image::compact_if_grey(texture);
      for (; served < task.takers.size(); ++served)
        task.takers[served].set_value(std::make_shared<image::Texture>(texture));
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

void TextureStore::update(const scene::Scene& scene, std::span<const scene::Id> ids,
                          const TextureDecoder& decoder, kernel::SceneView& view,
                          const std::stop_token& stop) {
  // A texture that the decoder has dropped is held by this store alone.
  std::erase_if(texels_, [](const auto& entry) { return entry.first.use_count() == 1; });
  std::vector<kernel::Image> records;
  warnings_.clear();
  widths_.clear();
  for (const scene::Id id : ids) {
    kernel::Image& record = records.emplace_back();
    widths_[id] = 0;
    const auto source = scene.images.find(id);
    if (source == scene.images.end()) {
      if (id != scene::kNoId)
        warnings_.push_back("Image " + std::to_string(id) + " is not in the scene");
      continue;
    }
    const TextureDecoder::Pending& pending = decoder.pending(source->second);
    while (pending.wait_for(20ms) != std::future_status::ready) throw_if_stopped(stop);
    const std::shared_ptr<image::Texture>& texture = pending.get();
    Buffer& buffer = texels_.try_emplace(texture, device_, "textures").first->second;
    if (!texture->texels.empty()) buffer.upload(texture->texels.span());
    texture->texels = {};
    record = {buffer.as<void>(), texture->width, texture->height,
              texture->format,   texture->srgb,  texture->premultiplied};
    widths_[id] = texture->width;
    if (!texture->warning.empty()) warnings_.push_back(texture->warning);
  }
  view.images = records_.upload(records);
}

}  // namespace kiln
