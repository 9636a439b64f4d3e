# The same tests run on the real GPU, where there is one, and on the simulated one.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tracing_test_objects OBJECT ${sources} ../render/test_scene.cpp)
target_link_libraries(tracing_test_objects PUBLIC
  engine_session engine_diagnostics test_system GTest::gmock GTest::gtest_main)
kiln_test(tracing_tests none DEPENDS tracing_test_objects)

if(TARGET simulated_optix)
  kiln_test(simulated_tracing_tests simulated DEPENDS tracing_test_objects simulated_driver)
  # Linking it makes the engine find it, though no code names its symbols.
  target_link_options(simulated_tracing_tests PRIVATE LINKER:--undefined=optixQueryFunctionTable)
  target_link_libraries(simulated_tracing_tests PRIVATE simulated_optix)
  target_compile_definitions(simulated_tracing_tests PRIVATE
    "KILN_PRECOMPILE=\"$<TARGET_FILE:kiln_precompile>\"")
  add_dependencies(simulated_tracing_tests kiln_optix kiln_kernels)
endif()
