# Turns lamps, glowing triangles and the world into emitters, and builds the trees that pick one.
kiln_library(engine_light . DEPENDS engine_geometry kernel_geometry)
