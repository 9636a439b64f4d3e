kiln_library(engine_shader . DEPENDS engine_scene kernel_nodes)
