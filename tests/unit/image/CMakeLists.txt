kiln_test(host_pixels_test host_pixels DEPENDS engine_image)
if(TARGET kiln_image)
  # The test writes its own files, with the libraries that the module reads them with.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(KILN_TEST_OIIO REQUIRED QUIET IMPORTED_TARGET OpenImageIO)
  kiln_test(image_files_test files DEPENDS engine_image PkgConfig::KILN_TEST_OIIO)
  add_dependencies(image_files_test kiln_image)
endif()
