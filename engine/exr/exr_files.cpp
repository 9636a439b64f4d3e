#include "engine/exr/exr_files.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/install.h"
#include "engine/base/paths.h"
#include "engine/base/shared_library.h"
#include "engine/exr/module/api.h"

namespace kiln::exr {
namespace {

const KilnExrModule& exr_module() {
  const std::filesystem::path path = module_file("kiln_exr");
  if (!is_file(path))
    throw Error(ErrorKind::File, "This needs OpenImageIO, which Kiln was built without");
  const SharedLibrary library(path);
  if (!library)
    throw Error(ErrorKind::File, "Kiln's EXR module cannot be loaded: " + library.why_not());
  const KilnExrModule* (*entry)() = nullptr;
  library.bind(entry, "kiln_exr_module_4");
  return *entry();
}

std::vector<const char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<const char*> pointers;
  for (const std::string& text : texts) pointers.push_back(text.c_str());
  return pointers;
}

[[noreturn]] void fail(const std::filesystem::path& path, const AtomicFile& file,
                       const KilnExrMessage& message) {
  const std::string failed = "Cannot write " + path.string();
  if (message.is_about_output) check_room(file.path_for_library(), failed);
  throw Error(ErrorKind::File, failed + ": " + message.text);
}

// Keeps an exception from crossing the module's boundary.
struct RowReader {
  const Picture& picture;
  std::exception_ptr failure;

  static bool read(void* user, uint32_t first, uint32_t count, float* pixels) {
    RowReader& reader = *static_cast<RowReader*>(user);
    const size_t size = reader.picture.channels.size() * reader.picture.width * count;
    try {
      reader.picture.read_rows(first, count, {pixels, size});
    } catch (...) {
      reader.failure = std::current_exception();
    }
    return !reader.failure;
  }
};

// Likewise.
struct FrameEditor {
  const std::function<void(const Frame&)>& edit;
  std::exception_ptr failure;

  static bool run(void* user, const KilnExrFrame* given) {
    FrameEditor& editor = *static_cast<FrameEditor*>(user);
    try {
      Frame frame = {given->width, given->height, given->camera, {}};
      for (const auto& [layer, view, pass, letter, values] :
           std::span(given->channels, given->channel_count))
        frame.channels.push_back(
            {layer, view, pass, letter, {values, size_t{frame.width} * frame.height}});
      editor.edit(frame);
    } catch (...) {
      editor.failure = std::current_exception();
    }
    return !editor.failure;
  }
};

}  // namespace

void write(const std::filesystem::path& path, const Picture& picture) {
  const std::vector<const char*> channels = pointers_to(picture.channels);
  std::vector<const char*> attributes;
  for (const auto& [name, text] : picture.attributes)
    attributes.insert(attributes.end(), {name.c_str(), text.c_str()});
  RowReader reader = {picture, nullptr};
  const KilnExrPicture described = {.width = picture.width,
                                    .height = picture.height,
                                    .channel_count = channels.size(),
                                    .channels = channels.data(),
                                    .attribute_count = attributes.size() / 2,
                                    .attributes = attributes.data(),
                                    .read_rows = RowReader::read,
                                    .user = &reader};
  AtomicFile file(path);
  KilnExrMessage message{};
  if (!exr_module().write(&described, file.path_for_library().c_str(), &message)) {
    if (reader.failure) std::rethrow_exception(reader.failure);
    fail(path, file, message);
  }
  file.commit();
}

std::string merge(const std::vector<std::string>& parts, bool any_scene,
                  const std::filesystem::path& output) {
  AtomicFile file(output);
  KilnExrMessage message{};
  std::vector<std::string> inputs;
  for (const std::string& part : parts) inputs.push_back(path_for_library(part));
  if (!exr_module().merge(pointers_to(inputs).data(), inputs.size(), any_scene,
                          file.path_for_library().c_str(), &message))
    fail(output, file, message);
  file.commit();
  return message.text;
}

void rewrite(const std::filesystem::path& input, const std::vector<std::string>& passes,
             const std::filesystem::path& output, const std::function<void(const Frame&)>& edit) {
  const std::string path = path_for_library(input);
  const std::vector<const char*> names = pointers_to(passes);
  FrameEditor editor = {edit, nullptr};
  const KilnExrRewrite request = {path.c_str(), names.size(), names.data(), FrameEditor::run,
                                  &editor};
  AtomicFile file(output);
  KilnExrMessage message{};
  if (!exr_module().rewrite(&request, file.path_for_library().c_str(), &message)) {
    if (editor.failure) std::rethrow_exception(editor.failure);
    if (message.is_about_output) fail(output, file, message);
    throw Error(ErrorKind::File, message.text);
  }
  file.commit();
}

}  // namespace kiln::exr
