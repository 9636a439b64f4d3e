cmake_minimum_required(VERSION 3.22)
project(KilnExample LANGUAGES C)

find_package(Kiln 0.1 REQUIRED)
add_executable(example example.c)
target_link_libraries(example PRIVATE Kiln::kiln m)
