# Adaptive subdivision of a cage: its limit surface, and the triangles that stand for it.
kiln_library(engine_subdivision . DEPENDS engine_geometry)
if(TARGET opensubdiv)
  target_sources(engine_subdivision PRIVATE opensubdiv/limit_surface.cpp)
  target_link_libraries(engine_subdivision PRIVATE opensubdiv)
  # Its headers use M_PI, which Windows defines only on request.
  set_property(SOURCE opensubdiv/limit_surface.cpp PROPERTY COMPILE_DEFINITIONS _USE_MATH_DEFINES)
else()
  target_sources(engine_subdivision PRIVATE absent/limit_surface.cpp)
endif()
