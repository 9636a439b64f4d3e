kiln_test(diagnostics_test . DEPENDS engine_diagnostics)
target_compile_definitions(diagnostics_test PRIVATE
  "KILN_PRECOMPILE=\"$<TARGET_FILE:kiln_precompile>\"")
add_dependencies(diagnostics_test kiln_precompile)
