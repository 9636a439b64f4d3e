kiln_library(engine_image . DEPENDS engine_base)
