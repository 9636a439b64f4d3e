kiln_library(engine_base . DEPENDS Threads::Threads ${CMAKE_DL_LIBS})
