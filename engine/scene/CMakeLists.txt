kiln_library(engine_scene . DEPENDS engine_base)
