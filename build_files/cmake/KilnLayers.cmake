# Writes layers.tsv, which build_files/checks/layers.py holds the includes against. A line is a
# target, the targets that it links, those that it passes on, and its folder and source files.

kiln_product_targets(targets)
set(table "")
foreach(target IN LISTS targets)
  get_property(linked TARGET ${target} PROPERTY LINK_LIBRARIES)
  get_property(passed_on TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
  list(FILTER passed_on EXCLUDE REGEX LINK_ONLY)
  get_property(base TARGET ${target} PROPERTY SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  list(TRANSFORM sources PREPEND "${base}/" REGEX "^[^/]")
  get_property(folder TARGET ${target} PROPERTY KILN_FOLDER)
  if(NOT folder)
    set(folder "${base}")
  endif()
  string(APPEND table "${target}\t${linked}\t${passed_on}\t${folder};${sources}\n")
endforeach()
file(WRITE "${PROJECT_BINARY_DIR}/layers.tsv" "${table}")
