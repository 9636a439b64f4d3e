/* Kiln's C interface. Units, axes and defaults are Blender's.
 *
 * Errors    A function that can fail returns a kiln_status, and changes nothing when it fails.
 *           kiln_last_error() then names the cause.
 * Structs   Each starts with its size, and only ever grows at its end. Fill the ones you pass in
 *           with their init function first: kiln_mesh_init(&mesh, sizeof mesh). The ones that
 *           Kiln hands out belong to Kiln. A list of structs is a list of pointers.
 * Members   Square brackets give what the init function sets, and the values that Kiln accepts,
 *           both ends included. A float must also be finite. A member whose default is a constant
 *           takes the others of that enumeration too, or their bits. Without brackets, text starts
 *           empty, and all else as 0 or NULL. An array's brackets say how many numbers it has for
 *           each thing, and whether it may be left NULL although there are such things.
 * Memory    Kiln copies what it needs before a call returns.
 * Text      UTF-8, ending in a zero byte. NULL is the empty text; Kiln never hands out NULL text.
 * Threads   Calls on one handle must not overlap, except where noted. Handles are independent.
 *
 * The build derives the engine's records and the Python bindings from this file, brackets and all.
 */
#ifndef KILN_KILN_H
#define KILN_KILN_H

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define KILN_API __attribute__((visibility("default")))
#else
#define KILN_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Basics -------------------------------------------------------------------------------- */

/* Rises with each release that adds to this header. Nothing is ever removed or changed. */
#define KILN_API_VERSION 4

typedef uint32_t kiln_bool;

typedef uint32_t kiln_status;
enum {
  KILN_OK = 0,
  KILN_ERROR_INVALID_ARGUMENT = 1, /* Wrong data, or past a limit. */
  KILN_ERROR_FILE = 2,             /* A file cannot be read, understood or written. */
  KILN_ERROR_DEVICE = 3,           /* No such device, no kernels for it, or it failed. */
  KILN_ERROR_OUT_OF_MEMORY = 4,
  KILN_ERROR_CANCELLED = 5,
  KILN_ERROR_INTERNAL = 6,
  KILN_ERROR_WORKER = 7 /* The worker process did not start, crashed, or hung and was ended. */
};

KILN_API uint32_t kiln_api_version(void);
KILN_API const char* kiln_version(void); /* Such as "0.2.0". */
/* The bits of the float that stands for a name in the Cryptomatte passes; 0 for NULL. */
KILN_API uint32_t kiln_cryptomatte_id(const char* name);
/* As seven hexadecimal digits, the key of a Cryptomatte layer's metadata; 0 for NULL. */
KILN_API uint32_t kiln_cryptomatte_key(const char* layer);

/* The message of this thread's latest failed call. Valid until its next failed call. */
KILN_API const char* kiln_last_error(void);

/* Frees text that a function returned through a char**. Accepts NULL. */
KILN_API void kiln_text_free(char* text);

/* ---- Scene items --------------------------------------------------------------------------- */

/* Chosen by the host, unique within one kind of item. 0 means none. */
typedef uint64_t kiln_id;

#define KILN_MAX_RESOLUTION 65536 /* Blender's own, for frames; also for images. */
#define KILN_MAX_SAMPLES 16777216 /* This and the next two are Cycles' own. */
#define KILN_MAX_BOUNCES 1024
#define KILN_MAX_MOTION_STEPS 129

enum {
  KILN_RAY_CAMERA = 1,
  KILN_RAY_DIFFUSE = 2,
  KILN_RAY_GLOSSY = 4,
  KILN_RAY_TRANSMISSION = 8,
  KILN_RAY_SHADOW = 16,
  KILN_RAY_VOLUME_SCATTER = 32,
  KILN_RAY_ALL = 63,
  KILN_RAY_NO_RAYCAST = 64 /* Hides an object from the Raycast node. */
};

enum {
  KILN_DOMAIN_POINT = 0,
  KILN_DOMAIN_CORNER = 1,
  KILN_DOMAIN_FACE = 2,    /* Of curves: each curve. */
  KILN_DOMAIN_WHOLE = 3,   /* One element. Volumes read it from their mesh too. */
  KILN_DOMAIN_INSTANCE = 4 /* Of an object. */
};

/* What a node gets when it asks for an attribute without a name. */
enum {
  KILN_ROLE_NONE = 0,
  KILN_ROLE_DEFAULT_UV = 1,
  KILN_ROLE_DEFAULT_COLOR = 2,
  KILN_ROLE_GENERATED = 3
};

typedef struct kiln_attribute {
  size_t struct_size;
  const char* name;
  uint32_t role;       /* [default KILN_ROLE_NONE] */
  uint32_t domain;     /* [default KILN_DOMAIN_POINT] */
  uint32_t components; /* [default 1, 1 to 4] Four are a scene-linear colour with alpha. */
  size_t value_count;  /* Floats: `components` for each element of the domain. */
  const float* values; /* [1 per element and component] */
} kiln_attribute;

/* A box of voxels, such as a smoke simulation has. */
typedef struct kiln_grid {
  size_t struct_size;
  const char* name;
  uint32_t components; /* [default 1, 1 to 4] Not 2. Four are a colour times its alpha. */
  uint32_t width;      /* [default 0, 0 to 4096] */
  uint32_t height;     /* [default 0, 0 to 4096] */
  uint32_t depth;      /* [default 0, 0 to 4096] */
  float to_object[12]; /* [default identity] Voxels have their centres at whole numbers. */
  size_t value_count;
  const float* values; /* [1 per voxel and component] X runs fastest. */
} kiln_grid;

enum {
  KILN_SHAPE_TRIANGLES = 0,
  KILN_SHAPE_POINTS = 1,  /* A sphere around each vertex. */
  KILN_SHAPE_RIBBONS = 2, /* Catmull-Rom curves through the vertices, facing each ray. */
  KILN_SHAPE_ROUND_CURVES = 3,
  KILN_SHAPE_ROUND_LINES = 4 /* Straight from vertex to vertex, with round ends. */
};

/* Where a cage's UV maps stay linear: the choices of Blender's UV Smooth, in its order. */
enum {
  KILN_UV_SMOOTH_NONE = 0,
  KILN_UV_SMOOTH_KEEP_CORNERS = 1,
  KILN_UV_SMOOTH_KEEP_JUNCTIONS = 2,
  KILN_UV_SMOOTH_KEEP_CONCAVE = 3,
  KILN_UV_SMOOTH_KEEP_BOUNDARIES = 4,
  KILN_UV_SMOOTH_ALL = 5
};

/* Blender's indexing: a triangle names three corners, and a corner names a vertex. A mesh may be
 * empty. As in Cycles, a triangle with a position that is not finite is invisible. */
typedef struct kiln_mesh {
  size_t struct_size;
  const char* name;
  size_t vertex_count;
  const float* positions; /* [3 per vertex] */
  size_t corner_count;
  const uint32_t* corner_vertices; /* [1 per corner] */
  size_t triangle_count;
  const uint32_t* triangle_corners; /* [3 per triangle] */
  /* NULL: each triangle is its own face. */
  const uint32_t* triangle_faces; /* [1 per triangle, optional] */
  size_t face_count;              /* Ignored without `triangle_faces` or `face_starts`. */
  /* Clamped to the object's last. NULL: slot 0. */
  const uint32_t* face_slots; /* [1 per face, optional] */
  /* KILN_DOMAIN_FACE shades flat, and ignores `normals`. With KILN_DOMAIN_POINT and no motion
   * steps they may be NULL: Kiln then computes smooth ones, as Blender does. */
  uint32_t normal_domain; /* [default KILN_DOMAIN_FACE, at most KILN_DOMAIN_FACE] */
  const float* normals;   /* [3 per vertex or corner] */
  size_t attribute_count;
  const kiln_attribute* const* attributes;
  /* Generated coordinates are position * scale + offset, unless an attribute has that role. */
  float generated_scale[3];  /* [default 1 1 1] */
  float generated_offset[3]; /* [default 0 0 0] */
  /* Points and curves have no corners, triangles or normals. */
  uint32_t shape;               /* [default KILN_SHAPE_TRIANGLES] */
  const float* radii;           /* [1 per vertex] For points and curves. */
  size_t curve_count;           /* They stand for the faces. */
  const uint32_t* curve_starts; /* [1 per curve] Its first vertex; they rise. */
  /* The straight pieces of a ribbon between two vertices. */
  uint32_t curve_pieces; /* [default 4, 1 to 16] */
  size_t edge_count;
  /* Vertices, for Random Per Island. NULL: the triangles'. */
  const uint32_t* edges; /* [2 per edge, optional] */
  /* 0, or at least 2 states evenly spread over the shutter's time, each whole before the next. */
  uint32_t motion_steps;         /* [default 0, 0 to KILN_MAX_MOTION_STEPS] */
  const float* motion_positions; /* [3 per vertex and step] */
  const float* motion_radii;     /* [1 per vertex and step, optional] NULL: they stay. */
  const float* motion_normals;   /* [3 per normal and step, optional] NULL: they stay. */
  /* Adaptive subdivision halves each edge, at most so often, until it is about `dicing_length`. */
  uint32_t dicing_levels; /* [default 0, 0 to 16] */
  /* New vertices follow a smooth surface through the old ones. */
  kiln_bool dicing_curved; /* [default false] */
  float dicing_length;     /* [default 1, at least 0] */
  /* To where lengths count: a camera's space, or the mesh's own. */
  float dicing_space[12];       /* [default identity] */
  kiln_bool dicing_perspective; /* [default false] The length grows with the distance. */
  float dicing_window[4];       /* [default 0 0 0 0] A camera's left, right, bottom and top. */
  /* How much faster it grows outside that window. */
  float dicing_offscreen_scale; /* [default 1, at least 1] */
  /* A volume has `grids`, or those of an OpenVDB file, in place of all the above. */
  const char* voxel_path;
  const void* voxel_file; /* Its contents, which go before the path. */
  size_t voxel_file_size;
  /* Where all values are below this, it is empty. */
  float voxel_clipping; /* [default 0.001, at least 0] */
  float voxel_step;     /* [default 0, at least 0] In its own space; 0 is the size of a voxel. */
  /* Scaling the object leaves it as opaque as it was. */
  kiln_bool voxel_density_in_object; /* [default true] */
  /* Each face's first corner, for a mesh of `face_count` faces with three or four corners each.
   * Kiln then makes the triangles as Blender does, and ignores those above. */
  const uint32_t* face_starts; /* [1 per face, optional] */
  size_t grid_count;
  const kiln_grid* const* grids;
  /* The grid that blurs a volume: one of vectors, or three whose names go on with the axis. */
  const char* voxel_velocity;
  /* For how long its velocities have acted as the shutter opens and as it closes. */
  float voxel_times[2]; /* [default -0.5 0.5] */
  /* The points are Gaussian splats, unless their radius is 0. See docs/c-api.md. */
  kiln_bool splats; /* [default false] */
  /* What is diced is the surface that the faces control: with `dicing_curved` the limit of
   * Catmull-Clark subdivision, and otherwise flat patches. See docs/c-api.md. */
  kiln_bool cage;               /* [default false] */
  kiln_bool cage_keeps_corners; /* [default false] Those of its boundary stay sharp. */
  uint32_t cage_uv_smooth;      /* [default KILN_UV_SMOOTH_KEEP_BOUNDARIES] */
  /* From 0 to 1, at which a crease stays sharp. */
  const float* edge_creases;   /* [1 per edge, optional] */
  const float* vertex_creases; /* [1 per vertex, optional] */
  /* In the world's space. Unless it is 0, it goes before `voxel_step`. */
  float voxel_world_step; /* [default 0, at least 0] */
} kiln_mesh;

enum {
  KILN_ALPHA_STRAIGHT = 0,
  KILN_ALPHA_PREMULTIPLIED = 1,
  KILN_ALPHA_CHANNEL_PACKED = 2,
  KILN_ALPHA_IGNORED = 3
};

/* Pixels are RGBA, bottom row first. */
enum {
  KILN_PIXELS_BYTES = 0, /* uint8_t, as in the file: in `color_space`, alpha as `alpha` says. */
  KILN_PIXELS_BYTES_AS_FLOATS = 1, /* The same over 255: Blender's `pixels` of an 8-bit image. */
  KILN_PIXELS_FLOATS = 2           /* Scene linear; premultiplied unless data or channel packed. */
};

/* The first of `pixels`, `file` and `path` that is set gives the picture; the last two need the
 * image module. With none, or when it cannot be read, it is magenta and a render warns. */
typedef struct kiln_image {
  size_t struct_size;
  const char* name;
  const char* path;
  size_t file_size;
  const void* file;      /* The contents of an image file. */
  uint32_t width;        /* [default 0, 0 to KILN_MAX_RESOLUTION] Of `pixels`. */
  uint32_t height;       /* [default 0, 0 to KILN_MAX_RESOLUTION] */
  uint32_t pixel_format; /* [default KILN_PIXELS_BYTES] */
  const void* pixels;
  const char* color_space; /* [default "sRGB"] */
  kiln_bool is_data;       /* [default false] The colour space asks for no conversion. */
  uint32_t alpha;          /* [default KILN_ALPHA_STRAIGHT] */
  /* If not empty, the way from `color_space` to scene linear: an OpenColorIO CTF file's text. */
  const char* color_transform;
  uint32_t movie_frame; /* [default 0] Which picture of a movie, from 0. */
  /* A tiled, mipmapped copy of the file at `path`, or that file again. Its tiles are then loaded on
   * demand. It is ignored unless it is such a file, and has the same time of modification. */
  const char* mipmap_path;
} kiln_image;

enum {
  KILN_EMISSION_AUTO = 0,
  KILN_EMISSION_NONE = 1,
  KILN_EMISSION_FRONT = 2,
  KILN_EMISSION_BACK = 3,
  KILN_EMISSION_FRONT_AND_BACK = 4
};

enum { KILN_DISPLACEMENT_BUMP = 0, KILN_DISPLACEMENT_TRUE = 1, KILN_DISPLACEMENT_BOTH = 2 };

/* The node tree of a surface, a light or the world. */
typedef struct kiln_material {
  size_t struct_size;
  const char* name;
  const char* graph;             /* JSON; see docs/graph-format.md. */
  uint32_t emission_sampling;    /* [default KILN_EMISSION_AUTO] */
  uint32_t displacement;         /* [default KILN_DISPLACEMENT_BUMP] */
  kiln_bool transparent_shadow;  /* [default true] */
  kiln_bool bump_map_correction; /* [default true] */
  int32_t pass_index;            /* [default 0] */
  uint32_t unused; /* This was padding in API version 1, which a program need not keep. */
  /* For the world, its step. 0 samples the volume once on each way. */
  float volume_step_rate; /* [default 1, at least 0] */
  uint64_t unused_2;      /* Its alignment skips the padding that API version 3 ended in. */
  kiln_bool cubic_voxels; /* [default false] */
} kiln_material;

enum { KILN_LIGHT_POINT = 0, KILN_LIGHT_SPOT = 1, KILN_LIGHT_SUN = 2, KILN_LIGHT_AREA = 3 };

/* It shines along its object's -Z. Angles are in radians. */
typedef struct kiln_light {
  size_t struct_size;
  const char* name;
  uint32_t type; /* [default KILN_LIGHT_POINT] */
  /* Colour times power, with exposure and temperature applied. */
  float strength[3];             /* [default 10 10 10] */
  kiln_id material;              /* Multiplies the strength. */
  kiln_bool normalize;           /* [default true] The strength is the total, whatever the size. */
  float radius;                  /* [default 0, at least 0] */
  kiln_bool soft_falloff;        /* [default true] */
  float spot_size;               /* [default pi/4, 0 to 3.1416] */
  float spot_blend;              /* [default 0.15, 0 to 1] */
  float sun_angle;               /* [default 0, 0 to 3.1416] */
  float size_x;                  /* [default 1, at least 0] */
  float size_y;                  /* [default 1, at least 0] */
  kiln_bool ellipse;             /* [default false] */
  float spread;                  /* [default pi, 0 to 3.1416] */
  kiln_bool multiple_importance; /* [default true] */
  kiln_bool cast_shadow;         /* [default true] */
  uint32_t max_bounces;          /* [default 1024, 0 to KILN_MAX_BOUNCES] */
  uint32_t unused; /* This was padding in API version 1, which a program need not keep. */
  /* An area that gives no light, but shows where the world's comes in. */
  kiln_bool portal;          /* [default false] */
  uint64_t unused_2;         /* Its alignment skips the padding that API version 3 ended in. */
  kiln_bool shadow_caustics; /* [default false] */
} kiln_light;

/* A mesh or a light, placed once for each transform. */
typedef struct kiln_object {
  size_t struct_size;
  const char* name;
  kiln_id mesh;
  kiln_id light;
  size_t material_count;
  const kiln_id* materials; /* [1 per slot] 0, or no slot, is Cycles' default surface. */
  size_t instance_count;
  const float* transforms; /* [12 per instance] The top three rows, row by row. */
  /* Blender's `random_id`. NULL: from the name. */
  const uint32_t* random_ids;       /* [1 per instance, optional] */
  uint32_t visibility;              /* [default KILN_RAY_ALL] */
  float color[4];                   /* [default 1 1 1 1] */
  int32_t pass_index;               /* [default 0] */
  float terminator_geometry_offset; /* [default 0.1] */
  float terminator_shading_offset;  /* [default 0] */
  const char* light_group;          /* Of the light that it gives. */
  const char* asset_name;           /* For Cryptomatte; empty is its own name. */
  uint64_t light_sets; /* [default UINT64_MAX] Bit n: it lights objects whose receiver_set is n. */
  /* Bit n: objects whose blocker_set is n shadow its light. */
  uint64_t shadow_sets;     /* [default UINT64_MAX] */
  uint32_t receiver_set;    /* [default 0, 0 to 63] */
  uint32_t blocker_set;     /* [default 0, 0 to 63] */
  kiln_bool holdout;        /* [default false] */
  kiln_bool shadow_catcher; /* [default false] */
  float ao_distance;        /* [default 0, at least 0] For Fast GI; 0 is the scene's. */
  size_t attribute_count;
  const kiln_attribute* const* attributes; /* docs/c-api.md lists the names that nodes read. */
  /* As a mesh's. Lights do not move. */
  uint32_t motion_steps;          /* [default 0, 0 to KILN_MAX_MOTION_STEPS] */
  const float* motion_transforms; /* [12 per instance and step] `transforms` at each step. */
  kiln_bool casts_caustics;       /* [default false] This and the next are for shadow caustics. */
  kiln_bool receives_caustics;    /* [default false] */
} kiln_object;

typedef struct kiln_world {
  size_t struct_size;
  kiln_id material;              /* 0 is black. */
  uint32_t visibility;           /* [default KILN_RAY_ALL, at most KILN_RAY_ALL] */
  kiln_bool importance_sampling; /* [default true] */
  uint32_t map_resolution;       /* [default 0, 0 to 8192] 0 follows the environment texture. */
  uint32_t max_bounces;          /* [default 1024, 0 to KILN_MAX_BOUNCES] */
  const char* light_group;
  kiln_bool cast_shadow; /* [default true] */
  size_t attribute_count;
  const kiln_attribute* const* attributes; /* They stand in for those that an object lacks. */
  kiln_bool shadow_caustics;               /* [default false] */
} kiln_world;

/* With what a panorama's left, right, bottom and top measure. */
enum {
  KILN_PROJECTION_PERSPECTIVE = 0,
  KILN_PROJECTION_ORTHOGRAPHIC = 1,
  KILN_PROJECTION_EQUIRECTANGULAR = 2,     /* Longitude and latitude. */
  KILN_PROJECTION_CUBEMAP_FACE = 3,        /* Angles from the axis. */
  KILN_PROJECTION_MIRROR_BALL = 4,         /* The ball's radii. */
  KILN_PROJECTION_FISHEYE_EQUIDISTANT = 5, /* Angles from the axis. */
  KILN_PROJECTION_FISHEYE_EQUISOLID = 6,   /* Focal lengths. */
  KILN_PROJECTION_FISHEYE_POLYNOMIAL = 7,  /* The polynomial's own unit. */
  KILN_PROJECTION_CYLINDRICAL = 8          /* Longitude, and height at radius 1. */
};

typedef struct kiln_camera {
  size_t struct_size;
  uint32_t projection; /* [default KILN_PROJECTION_PERSPECTIVE] */
  float to_world[12];  /* [default identity] It looks along -Z with +Y up. Scale is ignored. */
  /* The whole frame in camera space, at depth 1 for a perspective camera. */
  float left;       /* [default -0.36] */
  float right;      /* [default 0.36] */
  float bottom;     /* [default -0.2025] */
  float top;        /* [default 0.2025] */
  float clip_start; /* [default 0.1] Negative for an orthographic camera that sees behind itself. */
  float clip_end;   /* [default 1000] */
  float aperture_radius;    /* [default 0, at least 0] */
  float focus_distance;     /* [default 10, at least 0] */
  uint32_t aperture_blades; /* [default 0, 0 to 1024] */
  float aperture_rotation;  /* [default 0] */
  float aperture_ratio;     /* [default 1, at least 0] */
  float fisheye_fov;        /* [default pi, at least 0] */
  /* The angle by the distance from the centre; constant term first. */
  float fisheye_polynomial[5];    /* [default 0 1 0 0 0] */
  float eye_offset;               /* [default 0] Spherical stereo: to the right of each ray. */
  float convergence_distance;     /* [default 0, at least 0] 0 is parallel. */
  float pole_merge_from;          /* [default 0] The latitudes between which `eye_offset` fades. */
  float pole_merge_to;            /* [default 0] 0 is never. */
  size_t motion_steps;            /* As a mesh's. */
  const float* motion_transforms; /* [12 per step] */
  /* The frame's size at the shutter's start and end, over that above. */
  float motion_zoom[2]; /* [default 1 1] */
  size_t shutter_curve_size;
  /* How open the shutter is, in equal spans of its time. NULL: fully. */
  const float* shutter_curve; /* [1 per span, optional] */
  /* The share of the time by which the bottom row follows the top. */
  float rolling_shutter; /* [default 0, 0 to 1] */
  /* The shaders' Window coordinates at `left`, `right`, `bottom` and `top`. */
  float window[4]; /* [default 0 1 0 1] */
} kiln_camera;

/* Pixels, from the frame's bottom left corner. It never grows, so it carries no size. */
typedef struct kiln_rect {
  uint32_t x;
  uint32_t y;
  uint32_t width;
  uint32_t height;
} kiln_rect;

enum { KILN_FILTER_BOX = 0, KILN_FILTER_GAUSSIAN = 1, KILN_FILTER_BLACKMAN_HARRIS = 2 };

/* In place of the filter, a sample of every pixel lies at one offset from its bottom left corner:
 * the next point of a Halton sequence, or `jitter_offset`. */
enum { KILN_JITTER_NONE = 0, KILN_JITTER_SEQUENCE = 1, KILN_JITTER_FIXED = 2 };

/* Cycles' settings, with Cycles' meaning. */
typedef struct kiln_settings {
  size_t struct_size;
  uint32_t blender_version; /* [default 503] Major * 100 + minor: whose Cycles to match. */
  uint32_t width;           /* [default 1920, 1 to KILN_MAX_RESOLUTION] */
  uint32_t height;          /* [default 1080, 1 to KILN_MAX_RESOLUTION] */
  kiln_rect border;         /* Without area: the whole frame. */
  uint32_t tile_size;       /* [default 2048, 8 to KILN_MAX_RESOLUTION] */

  uint32_t samples;       /* [default 128, 1 to KILN_MAX_SAMPLES] */
  uint32_t sample_offset; /* [default 0, 0 to KILN_MAX_SAMPLES] */
  uint32_t seed;          /* [default 0] */
  float time_limit; /* [default 0, at least 0] Seconds of sampling for each tile; 0 is none. */

  uint32_t max_bounces;             /* [default 12, 0 to KILN_MAX_BOUNCES] */
  uint32_t diffuse_bounces;         /* [default 4, 0 to KILN_MAX_BOUNCES] */
  uint32_t glossy_bounces;          /* [default 4, 0 to KILN_MAX_BOUNCES] */
  uint32_t transmission_bounces;    /* [default 12, 0 to KILN_MAX_BOUNCES] */
  uint32_t transparent_bounces;     /* [default 8, 0 to KILN_MAX_BOUNCES] */
  uint32_t min_bounces;             /* [default 0, 0 to KILN_MAX_BOUNCES] */
  uint32_t min_transparent_bounces; /* [default 0, 0 to KILN_MAX_BOUNCES] */
  float clamp_direct;               /* [default 0, at least 0] */
  float clamp_indirect;             /* [default 10, at least 0] */
  kiln_bool reflective_caustics;    /* [default true] */
  kiln_bool refractive_caustics;    /* [default true] */
  float filter_glossy;              /* [default 1, at least 0] */

  uint32_t filter;                   /* [default KILN_FILTER_BLACKMAN_HARRIS] */
  float filter_width;                /* [default 1.5, 0 to 10] */
  float exposure;                    /* [default 1, at least 0] */
  kiln_bool transparent_film;        /* [default false] */
  kiln_bool transparent_glass;       /* [default false] */
  float transparent_glass_roughness; /* [default 0.1, 0 to 1] */
  kiln_bool light_tree; /* [default true] Cycles' setting, which changes what its clamps remove. */

  const char* color_config; /* Path of the OpenColorIO configuration. */
  const char* passes;       /* Those beside Combined, as JSON; see docs/passes.md. */
  /* The noise at which a pixel is finished; 0 takes all samples. */
  float adaptive_threshold;      /* [default 0, at least 0] */
  uint32_t adaptive_min_samples; /* [default 0, 0 to KILN_MAX_SAMPLES] 0 follows the threshold. */
  float pass_alpha_threshold;    /* [default 0.5, 0 to 1] */
  float mist_start;              /* [default 5] */
  float mist_depth;              /* [default 25, at least 0] */
  float mist_falloff;            /* [default 2, at least 0] The power of the depth. */
  uint32_t volume_bounces;       /* [default 0, 0 to KILN_MAX_BOUNCES] */
  float volume_step_rate;        /* [default 1, at least 0] */
  uint32_t volume_max_steps;     /* [default 1024, 1 to 65536] */
  /* Fast GI replaces the bounces after so many; 0 is off. */
  uint32_t ao_bounces; /* [default 0, 0 to KILN_MAX_BOUNCES] */
  float ao_factor;     /* [default 1, at least 0] */
  float ao_distance;   /* [default 10, at least 0] */
  float ao_added;      /* [default 0, at least 0] The strength of Fast GI's Add method. */
  /* Images are halved until they fit; 0 is none. */
  uint32_t texture_limit; /* [default 0, 0 to KILN_MAX_RESOLUTION] */
  float texture_scale;    /* [default 1, 0 to 1] Simplify's texture resolution. */
  /* Without it, the first and last motion steps are the frames before and after, for Vector. */
  kiln_bool motion_blur; /* [default true] */
  /* Textured volumes are marched in steps, as they always are for a Blender before 5.0. */
  kiln_bool volume_biased; /* [default false] */
  /* The type of a pass to show in Combined, as colours. Empty is the picture. */
  const char* shown_pass;
  uint32_t jitter;        /* [default KILN_JITTER_NONE] */
  float jitter_offset[2]; /* [default 0 0] In pixels. */
  /* The frames that the motion steps span under motion blur, for a temporal denoiser. */
  float shutter_frames; /* [default 0.5, at least 0] */
  /* Neighbouring pixels make up for each other's errors, which leaves less after denoising. */
  kiln_bool blue_noise; /* [default false] */
  /* As this grows by 1, the seed's noise is replaced bit by bit, in cells of 4x4 pixels. */
  float noise_drift; /* [default 0, -1000000 to 1000000] */
} kiln_settings;

enum {
  KILN_BAKE_COMBINED = 0,
  KILN_BAKE_AMBIENT_OCCLUSION = 1,
  KILN_BAKE_SHADOW = 2,
  KILN_BAKE_POSITION = 3,
  KILN_BAKE_NORMAL = 4, /* In the world, from -1 to 1. */
  KILN_BAKE_UV = 5,
  KILN_BAKE_ROUGHNESS = 6,
  KILN_BAKE_EMISSION = 7,
  KILN_BAKE_ENVIRONMENT = 8,
  KILN_BAKE_DIFFUSE = 9,
  KILN_BAKE_GLOSSY = 10,
  KILN_BAKE_TRANSMISSION = 11
};

/* The last three types of bake heed the first three. Combined heeds all but the colour. */
enum {
  KILN_CONTRIBUTION_DIRECT = 1,
  KILN_CONTRIBUTION_INDIRECT = 2,
  KILN_CONTRIBUTION_COLOR = 4,
  KILN_CONTRIBUTION_DIFFUSE = 8,
  KILN_CONTRIBUTION_GLOSSY = 16,
  KILN_CONTRIBUTION_TRANSMISSION = 32,
  KILN_CONTRIBUTION_EMISSION = 64,
  KILN_CONTRIBUTION_ALL = 127
};

/* With an object, a render bakes: each pixel of the frame is a texel on that object's first
 * instance, and the pass Combined holds the result. See docs/baking.md. */
typedef struct kiln_bake {
  size_t struct_size;
  kiln_id object;
  uint32_t type;          /* [default KILN_BAKE_COMBINED] */
  uint32_t contributions; /* [default KILN_CONTRIBUTION_ALL] */
  kiln_bool from_camera;  /* [default false] Otherwise a texel is seen along its normal. */
  size_t texel_count;     /* The frame's width times its height, bottom row first. */
  /* UINT32_MAX leaves a texel empty, and then its other numbers do not matter. */
  const uint32_t* triangles; /* [1 per texel] */
  const float* weights;      /* [2 per texel] u and v, of the triangle's first two corners. */
  /* du/dx, du/dy, dv/dx and dv/dy from one texel to the next. NULL: texels are points. */
  const float* differentials; /* [4 per texel, optional] */
  /* Texels with one seed take the same random numbers. NULL: each has its own. */
  const uint32_t* seeds; /* [1 per texel, optional] */
} kiln_bake;

/* Each writes the defaults into a struct of `size` bytes. */
KILN_API void kiln_attribute_init(kiln_attribute* attribute, size_t size);
KILN_API void kiln_grid_init(kiln_grid* grid, size_t size);
KILN_API void kiln_mesh_init(kiln_mesh* mesh, size_t size);
KILN_API void kiln_image_init(kiln_image* image, size_t size);
KILN_API void kiln_material_init(kiln_material* material, size_t size);
KILN_API void kiln_light_init(kiln_light* light, size_t size);
KILN_API void kiln_object_init(kiln_object* object, size_t size);
KILN_API void kiln_world_init(kiln_world* world, size_t size);
KILN_API void kiln_camera_init(kiln_camera* camera, size_t size);
KILN_API void kiln_settings_init(kiln_settings* settings, size_t size);
KILN_API void kiln_bake_init(kiln_bake* bake, size_t size);

/* What a material reads, so that a host exports no more than that, and what Kiln cannot render:
 *   {"attributes": ["name"], "default_uv": true, "default_color": false, "generated": false,
 *    "images": [id], "unsupported": [{"node": "Group/Node", "reason": "..."}],
 *    "varying_emission": false, "surface": true, "volume": false,
 *    "subsurface": false, "displaces": false}
 * Free `*json` with kiln_text_free(). */
KILN_API kiln_status kiln_material_inspect(const kiln_material* material, uint32_t blender_version,
                                           char** json);

/* ---- Scenes -------------------------------------------------------------------------------- */

/* A description in the host's memory, which belongs to no device. Sessions and viewports take a
 * snapshot of it, without copying its bulk data, and redo only what was set since their last. */
typedef struct kiln_scene kiln_scene;

KILN_API kiln_status kiln_scene_create(kiln_scene** scene);
KILN_API void kiln_scene_destroy(kiln_scene* scene); /* Like every destroy, it accepts NULL. */

/* Each adds or replaces an item. Items may come in any order, but every id that an object, a
 * light or the world names must be there when the scene is rendered. */
KILN_API kiln_status kiln_scene_set_mesh(kiln_scene* scene, kiln_id id, const kiln_mesh* mesh);
KILN_API kiln_status kiln_scene_set_image(kiln_scene* scene, kiln_id id, const kiln_image* image);
KILN_API kiln_status kiln_scene_set_material(kiln_scene* scene, kiln_id id,
                                             const kiln_material* material);
KILN_API kiln_status kiln_scene_set_light(kiln_scene* scene, kiln_id id, const kiln_light* light);
KILN_API kiln_status kiln_scene_set_object(kiln_scene* scene, kiln_id id,
                                           const kiln_object* object);
KILN_API kiln_status kiln_scene_set_world(kiln_scene* scene, const kiln_world* world);
KILN_API kiln_status kiln_scene_set_camera(kiln_scene* scene, const kiln_camera* camera);
KILN_API kiln_status kiln_scene_set_settings(kiln_scene* scene, const kiln_settings* settings);
KILN_API kiln_status kiln_scene_set_bake(kiln_scene* scene, const kiln_bake* bake);

/* Removing an item that is not there does nothing. */
KILN_API kiln_status kiln_scene_remove_mesh(kiln_scene* scene, kiln_id id);
KILN_API kiln_status kiln_scene_remove_image(kiln_scene* scene, kiln_id id);
KILN_API kiln_status kiln_scene_remove_material(kiln_scene* scene, kiln_id id);
KILN_API kiln_status kiln_scene_remove_light(kiln_scene* scene, kiln_id id);
KILN_API kiln_status kiln_scene_remove_object(kiln_scene* scene, kiln_id id);

/* Each fills an initialised struct, whose pointers are valid until the scene is next changed. */
KILN_API kiln_status kiln_scene_get_camera(const kiln_scene* scene, kiln_camera* camera);
KILN_API kiln_status kiln_scene_get_settings(const kiln_scene* scene, kiln_settings* settings);

/* .kiln files; see docs/file-format.md. A failed save leaves an earlier file as it was. */
KILN_API kiln_status kiln_scene_save(const kiln_scene* scene, const char* path);
KILN_API kiln_status kiln_scene_load(const char* path, kiln_scene** scene);

/* A number that renders of different samples of one frame share, also on different computers.
 * It leaves out the settings of sampling, the images' contents and the detail of meshes. It only
 * reads the scene, and so may overlap a render of it. */
KILN_API kiln_status kiln_scene_digest(const kiln_scene* scene, uint64_t* digest);

/* The index of the first file that is a checkpoint of this scene and not in use, or `count`. */
KILN_API kiln_status kiln_scene_find_checkpoint(const kiln_scene* scene, const char* const* paths,
                                                size_t count, size_t* index);

/* ---- Devices ------------------------------------------------------------------------------- */

typedef struct kiln_device {
  size_t struct_size;
  const char* id; /* "cpu" or "cuda:N". */
  const char* name;
  uint64_t memory_bytes;
  uint32_t architecture; /* 90 for sm_90; 0 for the CPU. */
  kiln_bool usable;      /* It has kernels, or they can be compiled. */
  const char* kernels;   /* For people: their state, or why there are none and what to do. */
  const char* why_cpu;   /* On a session's device: why an automatic choice took no GPU. */
} kiln_device;

typedef struct kiln_device_list {
  size_t struct_size;
  size_t device_count;
  const kiln_device* const* devices; /* The GPUs, then the CPU. */
  uint32_t driver_version;           /* 13000 for CUDA 13.0; 0 without a driver. */
  const char* why_no_gpu;            /* Empty when there is one. */
} kiln_device_list;

/* With `isolated`, a worker process looks, and the CUDA driver stays out of this one. */
KILN_API kiln_status kiln_device_list_create(kiln_bool isolated, const kiln_device_list** list);
KILN_API void kiln_device_list_destroy(const kiln_device_list* list);

/* What `kiln doctor` prints, from another process. Free `*report` with kiln_text_free(). */
KILN_API kiln_status kiln_doctor(char** report);

/* ---- Results ------------------------------------------------------------------------------- */

typedef struct kiln_pass {
  size_t struct_size;
  const char* name; /* Such as "Combined". */
  uint32_t channels;
  const float* values; /* Interleaved, scene linear, premultiplied, bottom row first. */
} kiln_pass;

typedef struct kiln_tile {
  size_t struct_size;
  kiln_rect rect; /* In the frame, not in the border. */
  uint32_t samples;
  kiln_bool finished;
  size_t pass_count;
  const kiln_pass* const* passes; /* Combined, with four channels, comes first. */
} kiln_tile;

enum { KILN_PHASE_PREPARING = 0, KILN_PHASE_COMPILING = 1, KILN_PHASE_RENDERING = 2 };

typedef struct kiln_progress {
  size_t struct_size;
  uint32_t phase;       /* KILN_PHASE_... */
  const char* activity; /* For people, such as "Building the BVH". */
  double fraction;      /* Of the sampling of the whole frame. */
  uint32_t sample;      /* Of the current tile. */
  uint32_t sample_count;
  uint32_t tile;
  uint32_t tile_count;
  double seconds_left; /* Negative while unknown. */
  uint64_t device_bytes;
  uint64_t waves; /* Rises while a device works, also when `fraction` stands still. */
} kiln_progress;

typedef struct kiln_statistics {
  size_t struct_size;
  double prepare_seconds;
  double render_seconds;
  uint64_t paths; /* Pixels times samples. */
  uint64_t peak_device_bytes;
  kiln_bool hardware_tracing; /* The first device traced with OptiX. */
} kiln_statistics;

/* ---- Denoising ----------------------------------------------------------------------------- */

enum { KILN_GUIDES_NONE = 0, KILN_GUIDES_ALBEDO = 1, KILN_GUIDES_ALBEDO_AND_NORMAL = 2 };
enum { KILN_PREFILTER_NONE = 0, KILN_PREFILTER_FAST = 1, KILN_PREFILTER_ACCURATE = 2 };
enum { KILN_QUALITY_FAST = 0, KILN_QUALITY_BALANCED = 1, KILN_QUALITY_HIGH = 2 };
enum { KILN_DENOISER_OPEN_IMAGE_DENOISE = 0, KILN_DENOISER_OPTIX = 1 };

/* The denoiser replaces Combined, and the pass that is named "Shadow Catcher". A render that cannot
 * have what is asked for here warns and goes on. docs/denoising.md explains the choices. */
typedef struct kiln_denoising {
  size_t struct_size;
  const char* library; /* Where to look first: the library's file, or its folder. */
  uint32_t guides;     /* [default KILN_GUIDES_ALBEDO_AND_NORMAL] */
  uint32_t prefilter;  /* [default KILN_PREFILTER_ACCURATE] */
  uint32_t quality;    /* [default KILN_QUALITY_HIGH] */
  /* Also denoises unfinished pictures from this sample on; 0 never does. */
  uint32_t start_sample; /* [default 0] */
  /* Steering and temporal frames use the device that renders, whatever this says. */
  kiln_bool use_gpu; /* [default false] */
  uint32_t unused;
  uint32_t denoiser; /* [default KILN_DENOISER_OPEN_IMAGE_DENOISE] */
  /* Adaptive sampling goes by the noise that is left after denoising. A viewport ignores it. */
  kiln_bool steers_sampling; /* [default false] */
  /* A picture is denoised with the help of the one before. A viewport sets the next two itself. */
  kiln_bool temporal; /* [default false] */
  /* The session's last picture of this sequence was the frame before, in the same shot. */
  kiln_bool follows;    /* [default false] */
  const char* sequence; /* Any name that tells a frame's layers and views apart. */
} kiln_denoising;

KILN_API void kiln_denoising_init(kiln_denoising* denoising, size_t size);

/* ---- Sessions ------------------------------------------------------------------------------ */

/* The devices that share each frame, and what was last uploaded to them. */
typedef struct kiln_session kiln_session;

/* How a GPU traces rays; the CPU always does so in software. The default is the variable
 * KILN_TRACING, else auto, which takes OptiX where that is faster. With hardware, a render fails if
 * OptiX cannot be used. */
enum {
  KILN_TRACING_DEFAULT = 0,
  KILN_TRACING_AUTO = 1,
  KILN_TRACING_SOFTWARE = 2,
  KILN_TRACING_HARDWARE = 3
};

typedef struct kiln_session_options {
  size_t struct_size;
  /* "cpu", "cuda", "cuda:N", "auto", or a list such as "cuda:0,1". Empty means the variable
   * KILN_DEVICE, else "auto". Only "auto" falls back to the CPU. */
  const char* device;
  /* Renders in a worker process, so that the host survives a crash or a hang, and Kiln's
   * libraries cannot clash with the host's. The call after a failure starts a new worker. */
  kiln_bool isolated;   /* [default false] */
  double stall_seconds; /* [default 30, at least 1] A worker that is silent for so long is ended. */
  /* Bytes of each device to use. 0 means KILN_MEMORY_LIMIT, else all. */
  uint64_t memory_limit; /* [default 0] */
  uint32_t tracing;      /* [default KILN_TRACING_DEFAULT] */
} kiln_session_options;

typedef struct kiln_render_options {
  size_t struct_size;
  /* Each may be NULL. They run on the thread that called kiln_session_render(), and what they
   * receive is valid until they return. They may edit the scene and cancel the session. */
  void* user;
  void (*on_tile)(void* user, const kiln_tile* tile);
  /* An isolated session calls it about ten times a second even when nothing has changed. */
  void (*on_progress)(void* user, const kiln_progress* progress);
  /* Something will look different from Cycles. Every render repeats all that apply. */
  void (*on_warning)(void* user, const char* message);
  /* Seconds between unfinished pictures of a tile; negative delivers only finished tiles. */
  double picture_interval;         /* [default 1] */
  const kiln_denoising* denoising; /* NULL: none. */
  /* A file that keeps the samples so far, and that a render of the same scene goes on from. */
  const char* checkpoint_path;
  double checkpoint_seconds; /* [default 60, at least 0] Between writes of it. */
} kiln_render_options;

KILN_API void kiln_session_options_init(kiln_session_options* options, size_t size);
KILN_API void kiln_render_options_init(kiln_render_options* options, size_t size);

/* The device starts in the background, so create a session early and keep it. An isolated one
 * returns at once, and reports a device that cannot be had from the first call that needs it. */
KILN_API kiln_status kiln_session_create(const kiln_session_options* options,
                                         kiln_session** session);
KILN_API void kiln_session_destroy(kiln_session* session);

/* Waits until the device is chosen. `*device` is valid until this is called again. */
KILN_API kiln_status kiln_session_device(kiln_session* session, const kiln_device** device);

/* Loads the module that reads image files. `*why_not` is empty if it did; if not, pass pixels
 * instead of files. It is valid until this is called again. */
KILN_API kiln_status kiln_session_load_image_module(kiln_session* session, const char** why_not);

/* Opens an image's file, and reads no pixels. `*why_not` is empty if the module knows its format.
 * It is valid until this or the function above is called again. */
KILN_API kiln_status kiln_session_probe_image(kiln_session* session, const kiln_image* image,
                                              const char** why_not);

/* Optional, and never waits: starts the work that an unfinished scene already allows. It takes
 * time in proportion to the number of items, so call it after large ones, not after each. */
KILN_API kiln_status kiln_session_prepare(kiln_session* session, const kiln_scene* scene);

/* Returns when the last tile is delivered. */
KILN_API kiln_status kiln_session_render(kiln_session* session, const kiln_scene* scene,
                                         const kiln_render_options* options);

/* From any thread: makes the render in progress, if any, return KILN_ERROR_CANCELLED. An isolated
 * one returns within a second, whatever the worker is doing, and so does kiln_session_device(). */
KILN_API void kiln_session_cancel(kiln_session* session);

/* Of the latest render that succeeded. Valid until the next render. */
KILN_API kiln_status kiln_session_statistics(kiln_session* session,
                                             const kiln_statistics** statistics);

/* Frees the scene and the film, and keeps the device and its kernels. A worker that fell back to
 * the CPU ends, so that the next render looks for a GPU again. */
KILN_API kiln_status kiln_session_release(kiln_session* session);

/* The worker's process id; 0 when none is running. From any thread. */
KILN_API int64_t kiln_session_worker_id(const kiln_session* session);

/* ---- Viewports ----------------------------------------------------------------------------- */

/* A session of its own that renders on its own thread. No call waits for it unless asked to.
 * After a restart it first renders one sample, with pixels large enough to keep to
 * `frame_seconds`. That picture always finishes, however fast restarts come. Then it refines at
 * full resolution, up to the scene's samples. */
typedef struct kiln_viewport kiln_viewport;

typedef struct kiln_viewport_options {
  size_t struct_size;
  /* The time to aim at for a first picture. */
  double frame_seconds; /* [default 0.008, at least 0.0001] */
  uint32_t pixel_size;  /* [default 1, 1 to 64] The smallest divider; 1 is full resolution. */
  const kiln_denoising* denoising; /* NULL: none. */
} kiln_viewport_options;

typedef struct kiln_viewport_state {
  size_t struct_size;
  uint64_t serial; /* Rises whenever anything below changes. */
  /* Of the latest restart. After a failure the viewport rests until the next restart. */
  kiln_status status;
  const char* error;
  kiln_bool finished;        /* It has all its samples, or has failed. */
  const kiln_device* device; /* NULL until it is chosen. */
  const kiln_progress* progress;
  size_t warning_count;
  const char* const* warnings;

  /* The latest picture, which covers the whole border; NULL before the first. Only Combined. */
  const kiln_tile* picture;
  uint64_t picture_serial;  /* Rises with each picture. */
  uint64_t picture_restart; /* How many restarts there had been, counting the one it shows. */
  uint32_t picture_divider; /* Its pixels, and its rect's, are this many of the frame's wide. */
  int64_t worker_id;        /* As kiln_session_worker_id(). */
} kiln_viewport_state;

KILN_API void kiln_viewport_options_init(kiln_viewport_options* options, size_t size);

KILN_API kiln_status kiln_viewport_create(const kiln_session_options* options,
                                          kiln_viewport** viewport);
/* Ends an isolated viewport's worker at once; waits for one in this process to stop. */
KILN_API void kiln_viewport_destroy(kiln_viewport* viewport);

/* Renders a snapshot of the scene from now on. */
KILN_API kiln_status kiln_viewport_restart(kiln_viewport* viewport, const kiln_scene* scene,
                                           const kiln_viewport_options* options);

/* A paused viewport keeps its samples, and starts nothing until it is resumed. */
KILN_API kiln_status kiln_viewport_pause(kiln_viewport* viewport, kiln_bool paused);

/* Waits up to `wait_seconds`, which may be 0, for a change since the last poll. `*state` and its
 * pixels are valid until the next poll. */
KILN_API kiln_status kiln_viewport_poll(kiln_viewport* viewport, double wait_seconds,
                                        const kiln_viewport_state** state);

#ifdef __cplusplus
}
#endif

#endif
