# The renderer's host side. Each folder declares its own target and what it may include.
foreach(part base scene image exr voxels shader geometry subdivision light tables compiler
    gpus diagnostics device accel optix backend texture_cache film filters checkpoint schedule prepare
    session)
  add_subdirectory(${part})
endforeach()
