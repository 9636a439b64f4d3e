# Each folder declares its own target and what it may include.
foreach(part base scene image shader geometry accel light compiler device film tables render session)
  add_subdirectory(${part})
endforeach()
