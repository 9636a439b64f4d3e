# The target kiln_extension packs the Blender extension into dist/. It needs no Blender.

add_custom_target(kiln_extension ALL
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DBUILD=${PROJECT_BINARY_DIR}"
    "-DVERSION=${PROJECT_VERSION}" "-DPLATFORM=${KILN_PLATFORM}" "-DPROGRAM=$<TARGET_FILE:kiln_cli>"
    "-DLIBRARY=$<TARGET_FILE:kiln>" -P "${CMAKE_CURRENT_LIST_DIR}/PackExtension.cmake"
  COMMENT "Packing the Blender extension" VERBATIM)
add_dependencies(kiln_extension kiln_cli kiln_kernels)

kiln_product_targets(targets)
foreach(target IN LISTS targets)
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(SHARED|MODULE)_LIBRARY$")
    add_dependencies(kiln_extension ${target})
  endif()
endforeach()
