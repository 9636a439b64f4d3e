# The code that runs for every ray, on the GPU and on the CPU alike. NVRTC compiles it, so it is all
# headers and uses no standard library.

# What differs between the compilers, and vector maths.
kiln_library(kernel_base base)
# The plain structs that the host fills and the kernels read, and the tables that both share.
kiln_library(kernel_data data DEPENDS kernel_base)
# Sobol points, and their warping to discs, cones and hemispheres.
kiln_library(kernel_sampling sampling DEPENDS kernel_data)
# Shading points on triangles and curves, and the attributes, textures and voxels that they read.
kiln_library(kernel_geometry geometry DEPENDS kernel_data)
# BVH traversal and the intersection tests.
kiln_library(kernel_trace trace DEPENDS kernel_geometry)
# What the programs for ray-tracing cores share, and the inputs of their trees.
kiln_library(kernel_hardware hardware DEPENDS kernel_trace)
# BSDF lobes and phase functions: their evaluation and sampling.
kiln_library(kernel_closure closure DEPENDS kernel_sampling kernel_geometry)
# Selecting a light, and sampling or intersecting each kind of light.
kiln_library(kernel_light light DEPENDS kernel_sampling kernel_geometry)
# Camera rays for each projection, with the lens and the shutter.
kiln_library(kernel_camera camera DEPENDS kernel_sampling kernel_geometry)
# Clamping light, adding it to the film, and turning the film's sums into passes.
kiln_library(kernel_film film DEPENDS kernel_sampling kernel_geometry)
# A function for each shader node, and the list that ties them to Blender's sockets.
kiln_library(kernel_nodes nodes DEPENDS kernel_closure kernel_film kernel_camera kernel_trace)
# Subsurface scattering: random walks and Burley's profile.
kiln_library(kernel_subsurface subsurface DEPENDS kernel_closure)
# Null collisions, ray marching, distance sampling and the volume stack.
kiln_library(kernel_volume volume DEPENDS kernel_closure kernel_light)
# Shadow caustics: the way of a light sample through refracting surfaces.
kiln_library(kernel_caustics caustics DEPENDS kernel_closure kernel_trace)
# The interpreter of shader bytecode, and the parts that generated materials are spliced from.
kiln_library(kernel_shading shading DEPENDS kernel_nodes)
# One file for each kernel of the wavefront, and the integrator's code that they share.
kiln_library(kernel_stages stages
  DEPENDS kernel_shading kernel_hardware kernel_light kernel_camera kernel_subsurface kernel_volume
    kernel_caustics)
