kiln_library(engine_film . DEPENDS engine_base)
