# Fuzzers of the file readers. This target is only for clang-tidy:
# readers/ is built by `make fuzz`.
add_library(fuzzer_sources OBJECT EXCLUDE_FROM_ALL
  readers/checkpoint_fuzzer.cpp readers/scene_fuzzer.cpp)
target_link_libraries(fuzzer_sources PRIVATE engine_checkpoint)
