kiln_test(denoiser_test . DEPENDS engine_film)

add_library(listening_denoiser MODULE listening_library/library.cpp)
target_compile_definitions(denoiser_test PRIVATE
  "KILN_LISTENING_DENOISER=\"$<TARGET_FILE:listening_denoiser>\"")
add_dependencies(denoiser_test listening_denoiser)
