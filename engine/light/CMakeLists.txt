kiln_library(engine_light . DEPENDS engine_scene kernel_data)
