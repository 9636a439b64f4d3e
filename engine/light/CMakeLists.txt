kiln_library(engine_light . DEPENDS engine_geometry kernel_geometry)
