# What tests ask of the operating system, and a program for them to start.
add_library(test_system STATIC ${KILN_SYSTEM}.cpp)
target_link_libraries(test_system PUBLIC engine_base)

kiln_program(puppet tests puppet.cpp)
target_link_libraries(puppet PRIVATE test_system)
