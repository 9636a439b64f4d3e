"""Kiln's C interface for Python. docs/python.md is the manual.

Imports are relative, because the Blender extension holds this package under another name.
"""

from .enums import (
    Alpha,
    Displacement,
    Domain,
    EmissionSampling,
    Filter,
    Guides,
    LightType,
    Phase,
    Prefilter,
    Projection,
    Quality,
    Ray,
    Role,
    Shape,
    Status,
)
from .items import (
    IDENTITY,
    Attribute,
    Camera,
    Denoising,
    Image,
    Light,
    Material,
    Mesh,
    Object,
    Rect,
    Settings,
    World,
)
from .library import KilnError, Library
from .results import (
    Device,
    DeviceList,
    Needs,
    Progress,
    Statistics,
    Tile,
    Unsupported,
    ViewportState,
)
from .scene import Scene
from .session import Checkpoint, Session
from .viewport import Viewport

__all__ = [
    "IDENTITY",
    "Alpha",
    "Attribute",
    "Camera",
    "Checkpoint",
    "Denoising",
    "Device",
    "DeviceList",
    "Displacement",
    "Domain",
    "EmissionSampling",
    "Filter",
    "Guides",
    "Image",
    "KilnError",
    "Library",
    "Light",
    "LightType",
    "Material",
    "Mesh",
    "Needs",
    "Object",
    "Phase",
    "Prefilter",
    "Progress",
    "Projection",
    "Quality",
    "Ray",
    "Rect",
    "Role",
    "Scene",
    "Session",
    "Settings",
    "Shape",
    "Statistics",
    "Status",
    "Tile",
    "Unsupported",
    "Viewport",
    "ViewportState",
    "World",
]
