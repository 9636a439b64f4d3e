file(GLOB sources CONFIGURE_DEPENDS *.cpp ${KILN_SYSTEM}/*.cpp)
add_library(session_test_objects OBJECT ${sources} ../render/test_scene.cpp)
target_link_libraries(session_test_objects PUBLIC engine_session test_system GTest::gmock GTest::gtest_main)
target_compile_options(session_test_objects PRIVATE -O0)

kiln_test(session_tests none DEPENDS session_test_objects)
if(NOT KILN_SYSTEM STREQUAL linux)
  return()
endif()

# The same tests under ThreadSanitizer. Only the files that share work between threads are compiled
# again; they come first, so that the linker also takes their copies of inline functions.
set(threaded base/tasks device/memory_ledger prepare/attribute_store prepare/device_scene
  prepare/texture_store schedule/shared_tile schedule/together schedule/wavefront
  session/mesh_completer session/session session/session_device)
list(TRANSFORM threaded REPLACE ".+" "${PROJECT_SOURCE_DIR}/engine/\\0.cpp")
add_library(watched_objects OBJECT ${threaded})
target_link_libraries(watched_objects PRIVATE engine_session)
target_compile_options(watched_objects PRIVATE -O0 -g1 -fsanitize=thread)
kiln_program(session_race_tests tests $<TARGET_OBJECTS:watched_objects>)
target_link_options(session_race_tests PRIVATE -fsanitize=thread)
target_link_libraries(session_race_tests PRIVATE session_test_objects)
# g++ 12's sanitizer does not start where addresses are as random as newer kernels make them.
add_test(NAME session_race_tests COMMAND setarch ${CMAKE_SYSTEM_PROCESSOR} --addr-no-randomize
  $<TARGET_FILE:session_race_tests> --gtest_filter=Sharing*/cpu:Frames*/cpu:Checkpoints.GoOn*/cpu)
