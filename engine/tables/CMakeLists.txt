# Look-up tables of energy compensation, spectra and Sobol points, most integrated by the build.
kiln_program(kiln_integrate_tables tools tool/main.cpp tool/spectra.cpp)
target_link_libraries(kiln_integrate_tables PRIVATE kernel_nodes)
add_custom_command(OUTPUT energy_tables.inc
  COMMAND kiln_integrate_tables energy_tables.inc
  DEPENDS kiln_integrate_tables
  COMMENT "Integrating the energy tables")

kiln_library(engine_tables . DEPENDS kernel_data)
target_sources(engine_tables PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/energy_tables.inc")
target_include_directories(engine_tables PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
