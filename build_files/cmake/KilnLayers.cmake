# Writes layers.tsv, which build_files/checks/layers.py holds the includes against. A line is a
# target, the targets that it links, and its folder or its source files.

kiln_product_targets(targets)
set(table "")
foreach(target IN LISTS targets)
  get_property(linked TARGET ${target} PROPERTY LINK_LIBRARIES)
  get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  get_property(paths TARGET ${target} PROPERTY KILN_FOLDER)
  if(NOT paths)
    get_property(base TARGET ${target} PROPERTY SOURCE_DIR)
    get_property(paths TARGET ${target} PROPERTY SOURCES)
    list(TRANSFORM paths PREPEND "${base}/" REGEX "^[^/]")
    list(APPEND paths "${base}")
  endif()
  string(APPEND table "${target}\t${linked};${passed_on}\t${paths}\n")
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/layers.tsv" "${table}")
