# All calls to the operating system: files, processes, shared memory, libraries and threads. What
# differs between systems is declared here, and defined once in linux/ and once in windows/.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

kiln_library(engine_base . DEPENDS Threads::Threads ${KILN_SYSTEM_LIBRARIES})
file(GLOB system_sources CONFIGURE_DEPENDS ${KILN_SYSTEM}/*.cpp)
target_sources(engine_base PRIVATE ${system_sources})
target_include_directories(engine_base SYSTEM PRIVATE "${XXHASH_INCLUDE_DIR}")
