file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(session_test_objects OBJECT ${sources} ../render/test_scene.cpp)
target_link_libraries(session_test_objects PUBLIC engine_session GTest::gmock GTest::gtest_main)
target_compile_options(session_test_objects PRIVATE -O0)

# The same tests under ThreadSanitizer. Only the files that share work between threads are compiled
# again; they come first, so that the linker also takes their copies of inline functions.
set(threaded base/tasks device/memory_ledger prepare/attribute_store prepare/device_scene
  prepare/texture_store schedule/shared_tile schedule/together schedule/wavefront
  session/mesh_completer session/session session/session_device)
list(TRANSFORM threaded REPLACE ".+" "${PROJECT_SOURCE_DIR}/engine/\\0.cpp")
add_library(watched_objects OBJECT ${threaded})
target_link_libraries(watched_objects PRIVATE engine_session)
target_compile_options(watched_objects PRIVATE -O0 -g1 -fsanitize=thread)
add_executable(session_race_tests $<TARGET_OBJECTS:watched_objects>)
target_link_options(session_race_tests PRIVATE -fsanitize=thread)
add_executable(session_tests)

foreach(program session_tests session_race_tests)
  target_link_libraries(${program} PRIVATE session_test_objects)
  set_target_properties(${program} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
endforeach()
add_test(NAME session_tests COMMAND session_tests)
# g++ 12's sanitizer does not start where addresses are as random as newer kernels make them.
add_test(NAME session_race_tests COMMAND setarch ${CMAKE_SYSTEM_PROCESSOR} --addr-no-randomize
  $<TARGET_FILE:session_race_tests> --gtest_filter=Sharing*/cpu:Frames*/cpu:Checkpoints.GoOn*/cpu)
