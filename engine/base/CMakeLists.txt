# All calls to the operating system: files, processes, shared memory, libraries and threads.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

kiln_library(engine_base . DEPENDS Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(engine_base SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
