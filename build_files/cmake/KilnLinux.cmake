# What the build does in its own way for Linux. KilnWindows.cmake sets the same names.

set(KILN_PLATFORM linux-x64)  # As Blender calls it.
set(KILN_SYSTEM_LIBRARIES ${CMAKE_DL_LIBS})
set(KILN_MATH_LIBRARY m)
# For files that may count on nothing but the C library.
set(KILN_SELF_CONTAINED
  -static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL LINKER:--gc-sections)
# A function that no named library has is then an error of the build, as it always is on Windows.
set(KILN_NO_UNDEFINED LINKER:-z,defs)
# For the C library. nodelete: its idle threads outlive a dlclose().
set(KILN_LIBRARY_OPTIONS LINKER:-Bsymbolic LINKER:-z,nodelete ${KILN_NO_UNDEFINED})

# kiln_exports(<target> <function>...) hides all else. Another library must not bind to this one's
# copies of its templates, which have statics of their own.
function(kiln_exports target)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
  file(CONFIGURE OUTPUT "${script}" CONTENT "{ global: ${ARGN}; local: *; };\n")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${script}")
  set_target_properties(${target} PROPERTIES LINK_DEPENDS "${script}")
endfunction()
