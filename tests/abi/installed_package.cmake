# Installs Kiln, checks the library's outside, and builds and runs the C example against it.
function(run)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
  set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE "${WORK}")
run("${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${WORK}/elsewhere")
set(prefix "${WORK}/moved hére")
file(RENAME "${WORK}/elsewhere" "${prefix}")

foreach(binary lib/libkiln.so bin/kiln)
  run("${READELF}" --dynamic "${prefix}/${binary}")
  string(REGEX MATCHALL "Shared library: \\[[^]]+\\]" needed "${output}")
  if(NOT needed MATCHES "libc\\.so")
    message(FATAL_ERROR "Cannot read what ${binary} needs: ${output}")
  endif()
  list(FILTER needed EXCLUDE REGEX "\\[(lib(c|m|dl|rt|pthread)\\.so|ld-linux)")
  if(needed)
    message(FATAL_ERROR "${binary} needs more than the C library: ${needed}")
  endif()
endforeach()

run("${NM}" --dynamic --defined-only --format=just-symbols "${prefix}/lib/libkiln.so")
string(REGEX MATCHALL "[^\n]+" exported "${output}")
file(READ "${prefix}/include/kiln/kiln.h" header)
string(REGEX MATCHALL "\nKILN_API [^(]+" declared "${header}")
list(TRANSFORM declared REPLACE ".* " "")
list(SORT exported)
list(SORT declared)
if(NOT exported STREQUAL declared)
  message(FATAL_ERROR "libkiln.so exports\n${exported}\nbut kiln.h declares\n${declared}")
endif()

file(READ "${SOURCE}/plugin/example/example.c" example)
string(REGEX MATCHALL "\n" lines "${example}")
list(LENGTH lines line_count)
if(line_count GREATER_EQUAL 80)
  message(FATAL_ERROR "The example has grown to ${line_count} lines")
endif()

run("${CMAKE_COMMAND}" -S "${SOURCE}/plugin/example" -B "${WORK}/example" -G "${GENERATOR}"
  "-DCMAKE_PREFIX_PATH=${prefix}" "-DCMAKE_C_COMPILER=${C_COMPILER}"
  "-DCMAKE_C_FLAGS=-std=c99 -Wall -Wextra -Wpedantic -Werror")
run("${CMAKE_COMMAND}" --build "${WORK}/example")

# As after Blender's packaging.
file(CHMOD "${prefix}/bin/kiln" PERMISSIONS OWNER_READ)
execute_process(COMMAND "${WORK}/example/example" OUTPUT_FILE "${WORK}/picture.ppm"
  COMMAND_ERROR_IS_FATAL ANY)

# The sky is black. The white floor (0.8) gets a sun of strength 3 at a cosine of 0.6. Were it matte,
# it would have 255 * sqrt(0.8 * 3 * 0.6 / pi) = 173; with the default surface's gloss, Cycles 5.3
# gives 159.96, which the example rounds down.
set(first_pixel 15)
math(EXPR floor_pixel "${first_pixel} + 3 * (175 * 320 + 20)")
file(READ "${WORK}/picture.ppm" sky OFFSET ${first_pixel} LIMIT 3 HEX)
file(READ "${WORK}/picture.ppm" floor OFFSET ${floor_pixel} LIMIT 1 HEX)
math(EXPR floor "0x${floor}")
if(NOT sky STREQUAL "000000" OR floor LESS 159 OR floor GREATER 160)
  message(FATAL_ERROR "The example's picture has sky ${sky} and floor ${floor}")
endif()
