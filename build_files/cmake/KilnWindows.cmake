# What the build does in its own way for Windows. KilnLinux.cmake sets the same names.

if(CMAKE_CXX_COMPILER_ID STREQUAL MSVC)
  message(FATAL_ERROR "Kiln's kernels use GCC's built-in functions on the CPU. Build with "
    "mingw-w64, or with Visual Studio's clang-cl: -DCMAKE_CXX_COMPILER=clang-cl")
endif()
enable_language(RC)

set(KILN_PLATFORM windows-x64)
set(KILN_SYSTEM_LIBRARIES bcrypt ole32 setupapi shell32 uuid winmm)
set(KILN_PROGRAM_SOURCES "${PROJECT_SOURCE_DIR}/engine/base/windows/program.rc")
set(CMAKE_SHARED_LIBRARY_PREFIX "")
set(CMAKE_SHARED_MODULE_PREFIX "")
add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX)

# Every thread gets as much stack as on Linux.
set(stack_bytes 8388608)
if(MSVC)
  set(KILN_GCC_OPTION_PREFIX /clang:)
  set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded)
  string(APPEND CMAKE_EXE_LINKER_FLAGS " /STACK:${stack_bytes} /MANIFEST:NO setargv.obj")
  set(KILN_RUNTIME_ENTRY _DllMainCRTStartup)
  set(KILN_MODULE_ENTRY /ENTRY:kiln_module_entry)
else()
  set(KILN_SELF_CONTAINED -static LINKER:--gc-sections)
  string(APPEND CMAKE_EXE_LINKER_FLAGS " -Wl,--stack,${stack_bytes}")
  set(KILN_RUNTIME_ENTRY DllMainCRTStartup)
  set(KILN_MODULE_ENTRY LINKER:--entry=kiln_module_entry)
endif()

add_library(kiln_module_start INTERFACE)
target_sources(kiln_module_start INTERFACE "${PROJECT_SOURCE_DIR}/engine/base/windows/module/entry.cpp")
target_compile_definitions(kiln_module_start INTERFACE KILN_RUNTIME_ENTRY=${KILN_RUNTIME_ENTRY})
target_link_options(kiln_module_start INTERFACE ${KILN_MODULE_ENTRY})

# kiln_exports(<target> <function>...) hides all else.
function(kiln_exports target)
  set(definition "${CMAKE_CURRENT_BINARY_DIR}/${target}.def")
  list(JOIN ARGN "\n" names)
  file(CONFIGURE OUTPUT "${definition}" CONTENT "EXPORTS\n${names}\n")
  target_sources(${target} PRIVATE "${definition}")
  target_link_options(${target} PRIVATE ${KILN_SELF_CONTAINED})
endfunction()
