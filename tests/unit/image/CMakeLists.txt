kiln_test(host_pixels_test host_pixels DEPENDS engine_image)
if(TARGET kiln_image)
  # The test writes its own files, with the library that the module reads them with.
  kiln_test(image_files_test files DEPENDS engine_image kiln_openimageio)
  add_dependencies(image_files_test kiln_image)
  kiln_test(texture_cache_test cache DEPENDS engine_session kiln_openimageio)
  target_sources(texture_cache_test PRIVATE ../render/test_scene.cpp)
  add_dependencies(texture_cache_test kiln_image)
endif()
