# Each folder declares its own target and what it may include.
foreach(part base scene image exr voxels shader geometry accel light compiler device backend film
    tables checkpoint schedule prepare session)
  add_subdirectory(${part})
endforeach()
