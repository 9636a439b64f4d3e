kiln_library(engine_session . DEPENDS engine_render)
