"""Materials: a source of colour, and a shader that takes it."""

import bpy

from mipmaps import write_checker
from stage import finish, node, picture

from .recipe import part

STORED_NAMES = ("paint", "paint", "paint", "uv", "color", "density", "N", "velocity")


def rgba(rng):
    return (*(rng.uniform(0.05, 0.95) for _ in range(3)), 1)


def _in_range(look, source):
    """Far from where the result jumps, and never negative."""
    waves = node(look, "VectorMath", {0: source}, operation="SINE")
    inputs = {0: waves, 1: (0.45,) * 3, 2: (0.5,) * 3}
    return node(look, "VectorMath", inputs, operation="MULTIPLY_ADD")


def _output_of(kind, outputs):
    def source(rng, look):
        return _in_range(look, node(look, kind).outputs[rng.choice(outputs.split(", "))])

    source.__name__ = kind
    part("colour")(source)


_output_of("TexCoord", "Generated, Generated, Normal, UV, Object, Camera, Window, Reflection")
_output_of(
    "NewGeometry", "Position, Normal, Tangent, True Normal, Incoming, Backfacing, Pointiness"
)
_output_of("ObjectInfo", "Location, Color, Random, Object Index")
_output_of("LightPath", "Is Camera Ray, Is Shadow Ray, Is Diffuse Ray, Is Glossy Ray, Ray Depth")
_output_of("HairInfo", "Is Strand, Intercept, Length, Thickness, Random")
_output_of("PointInfo", "Position, Radius, Random")
_output_of("LayerWeight", "Fresnel, Facing")


@part("colour")
def constant(rng, _look):
    return rgba(rng)


@part("colour")
def texture(rng, look):
    kind = rng.choice(["TexNoise", "TexChecker", "TexVoronoi", "TexWave"])
    return node(look, kind, {"Scale": rng.uniform(1, 3)}).outputs["Color"]


@part("colour")
def image(rng, look):
    space = rng.choice(["sRGB", "Non-Color"])
    return node(look, "TexImage", image=picture(space), projection=rng.choice(["FLAT", "BOX"]))


@part("colour", bpy.app.version >= (5, 2))
def mipmapped(rng, look):
    bpy.context.scene.render.use_auto_generate_texture_cache = True
    image = bpy.data.images.load(
        write_checker(f"{bpy.app.tempdir}checker{rng.getrandbits(32)}.png")
    )
    return node(look, "TexImage", image=image, projection=rng.choice(["FLAT", "BOX"]))


@part("colour")
def stored(rng, look):
    """The object gets the attribute that this names."""
    look["stored"] = name = rng.choice(STORED_NAMES)
    if name == "paint" and rng.random() < 0.3:
        return node(look, "VertexColor", layer_name=name)
    return _in_range(look, node(look, "Attribute", attribute_name=name))


def _principled(look, colour, inputs):
    finish(look, "BsdfPrincipled", {"Base Color": colour, "Roughness": 0.4} | inputs)


@part("look")
def diffuse(rng, look, colour):
    finish(look, "BsdfDiffuse", {"Color": colour, "Roughness": rng.choice([0, 0.7])})


@part("look")
def layers(rng, look, colour):
    names = ("Metallic", "Coat Weight", "Sheen Weight", "Transmission Weight", "Anisotropic")
    _principled(look, colour, {name: rng.random() for name in rng.sample(names, 2)})


@part("look")
def thin_film(rng, look, colour):
    film = {"Thin Film Thickness": rng.uniform(100, 600), "Thin Film IOR": 2}
    _principled(look, colour, film | {"Metallic": rng.randint(0, 1)})


@part("look")
def glass(rng, look, colour):
    finish(look, "BsdfGlass", {"Color": colour, "Roughness": rng.choice([0, 0.3])})


@part("look")
def glow(rng, look, colour):
    finish(look, "Emission", {"Color": colour, "Strength": rng.choice([0.4, 3, 20])})
    look.cycles.emission_sampling = rng.choice(["AUTO", "AUTO", "NONE", "FRONT", "BACK"])


@part("look")
def veil(rng, look, colour):
    clear = node(look, "BsdfTransparent", {"Color": rng.choice([colour, (1, 1, 1, 1)])})
    solid = node(look, rng.choice(["BsdfDiffuse", "BsdfTranslucent", "Emission", "Holdout"]))
    finish(look, "MixShader", {0: 0.4 if isinstance(colour, tuple) else colour, 1: clear, 2: solid})


@part("look")
def skin(rng, look, colour):
    _principled(look, colour, {"Subsurface Weight": rng.uniform(0.5, 1), "Subsurface Scale": 0.2})
    method = rng.choice(["BURLEY", "RANDOM_WALK", "RANDOM_WALK_SKIN"])
    look.node_tree.nodes["Principled BSDF"].subsurface_method = method


@part("look")
def hair_shader(rng, look, colour):
    finish(look, "BsdfHairPrincipled", {"Color": colour}, model=rng.choice(["CHIANG", "HUANG"]))


@part("look")
def bumps(rng, look, colour):
    height = node(look, "TexNoise", {"Scale": 2.0})
    bent = node(look, "Bump", {"Height": height, "Distance": 0.2})
    if rng.random() < 0.5:
        bent = node(look, "NormalMap", {"Color": (0.7, 0.4, 0.9, 1)})
    _principled(look, colour, {"Normal": bent})


@part("look")
def displaced(rng, look, colour):
    height = node(look, "TexNoise", {"Scale": 1.5})
    offset = node(look, "Displacement", {"Height": height, "Scale": 0.3})
    shader = node(look, "BsdfDiffuse", {"Color": colour})
    node(look, "OutputMaterial", {"Surface": shader, "Displacement": offset})
    look.displacement_method = rng.choice(["BUMP", "DISPLACEMENT", "BOTH"])


@part("look")
def medium(rng, look, colour):
    kind = rng.choice(["VolumeAbsorption", "VolumeScatter", "VolumePrincipled", "Emission"])
    sockets = {"Volume": node(look, kind, {0: colour})}
    if rng.random() < 0.3:
        sockets["Surface"] = node(look, "BsdfGlass", {"Roughness": 0.3})
    node(look, "OutputMaterial", sockets)


def store_attribute(rng, obj):
    """On meshes and curves. Points and instances inherit their mesh's."""
    look = obj.active_material
    if not look or "stored" not in look or not hasattr(obj.data, "attributes"):
        return
    is_mesh = isinstance(obj.data, bpy.types.Mesh)
    domain = rng.choice(
        ["POINT", "POINT", "CORNER", "FACE", "EDGE"] if is_mesh else ["POINT", "CURVE"]
    )
    if obj.type == "POINTCLOUD":
        domain = "POINT"
    kinds = [("FLOAT", "value", 1), ("FLOAT_VECTOR", "vector", 3), ("FLOAT2", "vector", 2)]
    kind, field, width = rng.choice(
        [*kinds, ("FLOAT_COLOR", "color", 4), ("BYTE_COLOR", "color", 4)]
    )
    if look["stored"] not in obj.data.attributes:
        values = obj.data.attributes.new(look["stored"], kind, domain).data
        base = [rng.random() for _ in range(width)]
        values.foreach_set(field, [x * rng.uniform(0.6, 1) for _ in values for x in base])
