kiln_test(denoiser_test . DEPENDS engine_film)
