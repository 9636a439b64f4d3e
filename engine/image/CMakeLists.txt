# Turns images into textures. OpenImageIO stays in a module, loaded on first use.
kiln_library(engine_image . DEPENDS engine_base kernel_data)

include(KilnOpenImageIO)
if(TARGET kiln_openimageio)
  kiln_openimageio_module(kiln_image kiln_image_module_5
    module/api.cpp module/color.cpp module/read.cpp module/write.cpp)
endif()
