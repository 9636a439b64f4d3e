# Compiler settings, and the functions that declare every library and test program.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")

string(TOLOWER "${CMAKE_SYSTEM_NAME}" KILN_SYSTEM)
if(NOT KILN_SYSTEM MATCHES "^(linux|windows)$")
  message(FATAL_ERROR "Kiln builds for Linux and Windows, not for ${CMAKE_SYSTEM_NAME}")
endif()
include(Kiln${CMAKE_SYSTEM_NAME})

# kiln_gcc_options(<variable> <option>...) gives GCC's options in the form that the compiler takes.
function(kiln_gcc_options variable)
  list(TRANSFORM ARGN PREPEND "${KILN_GCC_OPTION_PREFIX}")
  set(${variable} ${ARGN} PARENT_SCOPE)
endfunction()

set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
# The watertight triangle test needs products that are rounded before they are subtracted.
kiln_gcc_options(options -Wall -Wextra -fno-math-errno -ffp-contract=off)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${options}>")
option(KILN_WARNINGS_AS_ERRORS "Stop the build at a compiler warning" OFF)
if(KILN_WARNINGS_AS_ERRORS)
  add_compile_options($<$<COMPILE_LANGUAGE:C,CXX>:-Werror>)
endif()

find_package(Threads REQUIRED)

# kiln_library(<name> <folder> [DEPENDS <target>...]) builds the sources in one folder.
function(kiln_library name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" DEPENDS)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  if(sources)
    add_library(${name} STATIC ${sources})
    set(scope PUBLIC)
  else()
    add_library(${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  target_include_directories(${name} ${scope} "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} ${scope} ${arg_DEPENDS})
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  set_target_properties(${name} PROPERTIES KILN_FOLDER "${folder}")
endfunction()

# kiln_module(<name> <entry> <source>...) builds a library in lib/kiln, which the engine opens when
# it needs it. It exports the one function <entry>.
function(kiln_module name entry)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:kiln_module_start>)
  kiln_exports(${name} ${entry})
  set_target_properties(${name} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/kiln")
  install(TARGETS ${name} LIBRARY DESTINATION lib/kiln)
endfunction()

# kiln_program(<name> <folder> <source>...) builds a program into a folder of the build.
function(kiln_program name folder)
  add_executable(${name} ${ARGN} ${KILN_PROGRAM_SOURCES})
  set_target_properties(${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
endfunction()

# kiln_test(<name> <folder> [DEPENDS <target>...]) builds one GoogleTest program from a folder, and
# from the folder in it that is named after the system.
function(kiln_test name folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" DEPENDS)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/${KILN_SYSTEM}/*.cpp")
  kiln_program(${name} tests ${sources})
  target_link_libraries(${name} PRIVATE ${arg_DEPENDS} test_system GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name})
  if(WIN32)  # A program there has no list of where its libraries are.
    set(folders "${PROJECT_BINARY_DIR}/lib" "${PROJECT_BINARY_DIR}/tests/simulated_gpu")
    set(variable PATH)
    if(CMAKE_CROSSCOMPILING)
      set(variable WINEPATH)
    endif()
    list(TRANSFORM folders PREPEND ${variable}=cmake_list_prepend:)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION "${folders}")
  endif()
endfunction()

# kiln_product_targets(<variable>) lists the targets of kernel/, engine/ and plugin/.
function(kiln_product_targets variable)
  set(folders kernel engine plugin)
  set(targets "")
  while(folders)
    list(POP_FRONT folders folder)
    get_property(own DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
    get_property(below DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
    list(APPEND targets ${own})
    list(APPEND folders ${below})
  endwhile()
  set(${variable} ${targets} PARENT_SCOPE)
endfunction()
