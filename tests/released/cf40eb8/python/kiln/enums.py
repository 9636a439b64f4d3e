"""The constants of kiln.h."""

from enum import IntEnum, IntFlag


class Ray(IntFlag):
    CAMERA = 1
    DIFFUSE = 2
    GLOSSY = 4
    TRANSMISSION = 8
    SHADOW = 16
    VOLUME_SCATTER = 32
    ALL = 63
    NO_RAYCAST = 64


class Status(IntEnum):
    OK = 0
    INVALID_ARGUMENT = 1
    FILE = 2
    DEVICE = 3
    OUT_OF_MEMORY = 4
    CANCELLED = 5
    INTERNAL = 6
    WORKER = 7


class Domain(IntEnum):
    POINT = 0
    CORNER = 1
    FACE = 2
    WHOLE = 3
    INSTANCE = 4


class Shape(IntEnum):
    TRIANGLES = 0
    POINTS = 1
    RIBBONS = 2
    ROUND_CURVES = 3
    ROUND_LINES = 4


class Role(IntEnum):
    NONE = 0
    DEFAULT_UV = 1
    DEFAULT_COLOR = 2
    GENERATED = 3


class Alpha(IntEnum):
    STRAIGHT = 0
    PREMULTIPLIED = 1
    CHANNEL_PACKED = 2
    IGNORED = 3


class PixelFormat(IntEnum):
    BYTES = 0
    BYTES_AS_FLOATS = 1
    FLOATS = 2


class EmissionSampling(IntEnum):
    AUTO = 0
    NONE = 1
    FRONT = 2
    BACK = 3
    FRONT_AND_BACK = 4


class Displacement(IntEnum):
    BUMP = 0
    TRUE = 1
    BOTH = 2


class LightType(IntEnum):
    POINT = 0
    SPOT = 1
    SUN = 2
    AREA = 3


class Projection(IntEnum):
    PERSPECTIVE = 0
    ORTHOGRAPHIC = 1
    EQUIRECTANGULAR = 2
    CUBEMAP_FACE = 3
    MIRROR_BALL = 4
    FISHEYE_EQUIDISTANT = 5
    FISHEYE_EQUISOLID = 6
    FISHEYE_POLYNOMIAL = 7
    CYLINDRICAL = 8


class Filter(IntEnum):
    BOX = 0
    GAUSSIAN = 1
    BLACKMAN_HARRIS = 2


class Phase(IntEnum):
    PREPARING = 0
    COMPILING = 1
    RENDERING = 2


class Guides(IntEnum):
    NONE = 0
    ALBEDO = 1
    ALBEDO_AND_NORMAL = 2


class Prefilter(IntEnum):
    NONE = 0
    FAST = 1
    ACCURATE = 2


class Quality(IntEnum):
    FAST = 0
    BALANCED = 1
    HIGH = 2
