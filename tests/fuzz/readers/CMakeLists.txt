# A project of its own, because libFuzzer needs clang. `make fuzz` builds and runs it.
cmake_minimum_required(VERSION 3.22)
project(KilnFuzzers LANGUAGES CXX)
enable_testing()

set(KILN_FUZZ_SECONDS "" CACHE STRING "How long each fuzzer runs; empty is a short, fixed run")
cmake_path(SET root NORMALIZE "${PROJECT_SOURCE_DIR}/../../..")
set(CMAKE_CXX_STANDARD 20)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_compile_options(-gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
add_link_options(${sanitizers})
include_directories("${root}")
include("${root}/build_files/cmake/KilnCodegen.cmake")

set(sources base/checksum base/files base/host base/open_file base/shared_memory base/tasks
  base/linux/control_groups base/linux/file_calls base/linux/host base/linux/memory
  base/linux/paths base/linux/system_names base/shared_folder checkpoint/checkpoint_file checkpoint/difference)
list(TRANSFORM sources REPLACE ".+" "${root}/engine/\\0.cpp")
file(GLOB scene_sources CONFIGURE_DEPENDS "${root}/engine/scene/*.cpp")
add_library(readers OBJECT ${sources} ${scene_sources})

function(kiln_fuzzer name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE readers)
  # A long run keeps what it finds for the next; the short one is always the same.
  if(KILN_FUZZ_SECONDS)
    file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/${name}_corpus")
    set(length -max_total_time=${KILN_FUZZ_SECONDS} ${name}_corpus)
  else()
    set(length -seed=1 -runs=15000)
  endif()
  add_test(NAME ${name} COMMAND ${name} -timeout=20 -seed_inputs=${name}.seed ${length})
endfunction()

kiln_fuzzer(scene_fuzzer)
kiln_fuzzer(checkpoint_fuzzer)
