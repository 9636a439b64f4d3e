# The renderer's host side. Each folder declares its own target and what it may include.
foreach(part base scene image exr voxels shader geometry accel light compiler gpus diagnostics
    device film tables checkpoint render session)
  add_subdirectory(${part})
endforeach()
