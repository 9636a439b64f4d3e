kiln_test(plugin_test . DEPENDS plugin_core)

if(TARGET kiln_optix)
  kiln_test(simulated_denoising_test simulated DEPENDS plugin_core simulated_driver simulated_optix)
  # Linking it makes the engine find it, though no code names its symbols.
  target_link_options(simulated_denoising_test PRIVATE LINKER:--undefined=optixQueryFunctionTable)
  add_dependencies(simulated_denoising_test kiln_optix)
endif()
