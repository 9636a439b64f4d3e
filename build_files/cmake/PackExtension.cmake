# Script: zips the add-on and the bindings of SOURCE with the programs of BUILD.

file(STRINGS "${SOURCE}/addon/blender_manifest.toml" declared REGEX "^version = ")
if(NOT declared STREQUAL "version = \"${VERSION}\"")
  message(FATAL_ERROR "addon/blender_manifest.toml says ${declared}, but this is Kiln ${VERSION}")
endif()

set(stage "${BUILD}/extension")
set(skipped PATTERN __pycache__ EXCLUDE PATTERN ".*" EXCLUDE PATTERN "*.pyi" EXCLUDE)
file(REMOVE_RECURSE "${stage}")
file(COPY "${SOURCE}/addon/" DESTINATION "${stage}" ${skipped})
file(COPY "${SOURCE}/bindings/python/kiln/" DESTINATION "${stage}/binding" ${skipped})
file(COPY "${SOURCE}/kernel/data/behaviours.def" DESTINATION "${stage}")
file(COPY "${BUILD}/generated/python/" DESTINATION "${stage}/binding" ${skipped})
file(COPY "${PROGRAM}" DESTINATION "${stage}/bin")
file(COPY "${BUILD}/lib/kiln" DESTINATION "${stage}/lib" ${skipped})
file(COPY "${LIBRARY}" DESTINATION "${stage}/lib")
file(COPY_FILE "${SOURCE}/LICENSE" "${stage}/lib/LICENSE")
file(COPY_FILE "${SOURCE}/NOTICE" "${stage}/lib/NOTICE")
file(COPY "${SOURCE}/build_files/licenses/LIBRARIES.txt" DESTINATION "${stage}/lib")

file(READ "${stage}/blender_manifest.toml" manifest)
string(REGEX REPLACE "\nplatforms = [^\n]*" "\nplatforms = [\"${PLATFORM}\"]" manifest "${manifest}")
file(WRITE "${stage}/blender_manifest.toml" "${manifest}")

file(GLOB_RECURSE contents RELATIVE "${stage}" "${stage}/*")
execute_process(COMMAND "${CMAKE_COMMAND}" -E tar cf ../extension.zip --format=zip -- ${contents}
  WORKING_DIRECTORY "${stage}" COMMAND_ERROR_IS_FATAL ANY)

string(REPLACE - _ suffix "${PLATFORM}")
set(package "${BUILD}/dist/kiln-${VERSION}-${suffix}.zip")
file(GLOB other_versions "${BUILD}/dist/kiln-*.zip")
list(REMOVE_ITEM other_versions "${package}")
file(REMOVE_RECURSE "${stage}" ${other_versions})
file(MAKE_DIRECTORY "${BUILD}/dist")
file(RENAME "${BUILD}/extension.zip" "${package}")
message(STATUS "Wrote ${package}")
