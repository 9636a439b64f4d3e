if(TARGET kiln_voxels)
  kiln_test(voxels_test . DEPENDS engine_voxels)
  target_compile_definitions(voxels_test PRIVATE
    "KILN_GRID_FILE=\"${CMAKE_CURRENT_SOURCE_DIR}/every_type.vdb\"")
  add_dependencies(voxels_test kiln_voxels)
endif()
