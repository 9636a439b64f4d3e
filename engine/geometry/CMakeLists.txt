kiln_library(engine_geometry . DEPENDS engine_scene kernel_data)
