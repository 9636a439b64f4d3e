# For `make windows`: builds with Debian's mingw-w64, and runs the build's own tools under Wine.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32ucrt-gcc)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32ucrt-g++)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32ucrt-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local /)

# GCC spills AVX registers with aligned moves, but on Windows it cannot align the stack for them.
set(CMAKE_C_FLAGS_INIT "-Wa,-muse-unaligned-vector-move -ffunction-sections")
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -Wa,-mbig-obj")
# No program or library needs the compiler's own DLLs.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT -static)
endforeach()
