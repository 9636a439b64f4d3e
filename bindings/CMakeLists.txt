# The C interface for other languages.

# With the generated modules beside the others, where git ignores them, the package can be imported
# and type-checked in place. The extension does not need these copies, so a read-only tree builds.
file(GLOB modules RELATIVE "${KILN_GENERATED}/python" "${KILN_GENERATED}/python/*.py")
foreach(module IN LISTS modules)
  set(copy "${CMAKE_CURRENT_SOURCE_DIR}/python/kiln/${module}")
  file(COPY_FILE "${KILN_GENERATED}/python/${module}" "${copy}" ONLY_IF_DIFFERENT RESULT failure)
  if(failure)
    message(WARNING "Cannot write ${copy}, which `import kiln` needs: ${failure}")
  endif()
endforeach()
