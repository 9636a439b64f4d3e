kiln_test(support_test . DEPENDS engine_shader)
target_compile_definitions(support_test PRIVATE
  KILN_SUPPORT_PAGE="${PROJECT_SOURCE_DIR}/docs/support.md")
