# Writes, merges and rewrites multilayer OpenEXR files, through a module that is loaded on first use.
kiln_library(engine_exr . DEPENDS engine_base)

include(KilnOpenImageIO)
if(TARGET kiln_openimageio)
  kiln_openimageio_module(kiln_exr kiln_exr_module_4
    module/api.cpp module/merge.cpp module/output.cpp module/part.cpp module/rewrite.cpp
    module/samples.cpp)
endif()
