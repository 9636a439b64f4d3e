#pragma once

// The boundary of the EXR module. It is plain C because the module and the engine each have their
// own C++ runtime. All functions write to the file `output`, and on failure fill `message`.

#include <cstddef>
#include <cstdint>

extern "C" {

struct KilnExrMessage {
  char text[2048];
  bool is_about_output;  // Then it lacks the system's reason, which OpenImageIO does not pass on.
};

struct KilnExrPicture {
  uint32_t width;
  uint32_t height;
  size_t channel_count;
  const char* const* channels;
  size_t attribute_count;
  const char* const* attributes;  // A name, then its text, for each.
  // Gives interleaved pixels of `count` rows, counted from the top. False ends the writing.
  bool (*read_rows)(void* user, uint32_t first, uint32_t count, float* pixels);
  void* user;
};

struct KilnExrChannel {
  const char *layer, *view, *pass, *letter;
  float* values;  // Row by row, from the top.
};

struct KilnExrFrame {
  uint32_t width;
  uint32_t height;
  const char* camera;  // Its name, if the file has it.
  size_t channel_count;
  const KilnExrChannel* channels;
};

struct KilnExrRewrite {
  const char* input;
  size_t pass_count;
  const char* const* passes;
  // May change the channels of those passes. False writes nothing.
  bool (*edit)(void* user, const KilnExrFrame* frame);
  void* user;
};

struct KilnExrModule {
  bool (*write)(const KilnExrPicture* picture, const char* output, KilnExrMessage* message);
  // On success, `message` may hold a warning.
  bool (*merge)(const char* const* paths, size_t count, bool any_scene, const char* output,
                KilnExrMessage* message);
  bool (*rewrite)(const KilnExrRewrite* request, const char* output, KilnExrMessage* message);
};

// The number in the name changes whenever the layouts above do.
[[gnu::visibility("default")]] const KilnExrModule* kiln_exr_module_4();
}
