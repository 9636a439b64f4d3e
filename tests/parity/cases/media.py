"""Volumes and subsurfaces beyond one material on one shape."""

from pathlib import Path

import bpy

from props import RED, chain, variations
from stage import (  # fmt: skip
    assign,
    ball,
    case,
    finish,
    floor,
    grid,
    lamp,
    link,
    material,
    matte,
    monkey,
    node,
    shape,
    sky,
    studio,
    surface,
)

Scene = bpy.types.Scene


@case("volume")
def world_fog(scene: Scene) -> None:
    floor()
    monkey(matte(0.8, 0.2, 0.1))
    lamp("POINT", 150, (1.5, 0, 2.2), shadow_soft_size=0.2)
    lamp("AREA", 50, (-2, 1, 2), size=1.0)
    sky(scene, (0, 0, 0, 1))
    fog = node(scene.world, "VolumeScatter", {"Density": 0.08, "Anisotropy": 0.3})
    output = next(n for n in scene.world.node_tree.nodes if n.type == "OUTPUT_WORLD")
    scene.world.node_tree.links.new(fog.outputs[0], output.inputs["Volume"])
    scene.cycles.volume_bounces = 1


@case("volume")
def overlapping_and_behind_glass(scene: Scene) -> None:
    studio(scene)
    scene.cycles.volume_bounces = 2
    red = surface("VolumeAbsorption", {"Color": (0.9, 0.2, 0.1, 1), "Density": 1.5})
    shape("cube", red, location=(-1, 0, 0.9), scale=(0.8,) * 3)
    ball(
        surface("VolumeScatter", {"Color": (0.2, 0.5, 0.9, 1), "Density": 2}),
        location=(-0.4, -0.3, 1.1),
    )
    milk = material()
    inside = node(milk, "VolumePrincipled", {"Color": (0.9, 0.9, 0.5, 1), "Density": 2})
    node(
        milk,
        "OutputMaterial",
        {"Surface": node(milk, "BsdfGlass", {"Roughness": 0.3}), "Volume": inside},
    )
    ball(milk, location=(1.4, -0.5, 0.65), scale=(0.6,) * 3)


@case("volume")
def phase_functions(scene: Scene) -> None:
    scene.cycles.volume_bounces = 2
    lamp("SUN", 12, (4, 1, -3))
    phases = [{}]
    if "phase" in bpy.types.ShaderNodeVolumeScatter.bl_rna.properties:
        names = ("HENYEY_GREENSTEIN", "FOURNIER_FORAND", "DRAINE", "RAYLEIGH", "MIE")
        phases = [{"phase": name} for name in names]
    looks = [surface("VolumeScatter", {"Density": 0.7}, **phase) for phase in phases]
    glow = material()
    height = node(glow, "SeparateXYZ", {0: node(glow, "TexCoord").outputs["Generated"]})
    node(glow, "OutputMaterial", {"Volume": node(glow, "Emission", {"Strength": height})})
    looks.append(glow)
    if hasattr(bpy.types, "ShaderNodeVolumeCoefficients"):
        inputs = {"Scatter Coefficients": (1, 0.5, 0.1), "Emission Coefficients": (0, 0.1, 0.2)}
        looks.append(surface("VolumeCoefficients", inputs))
    for look, centre in zip(looks, grid(scene, len(looks)), strict=True):
        shape("cube", look, location=centre, scale=(0.8,) * 3)


@case("subsurface")
def methods_with_bump(scene: Scene) -> None:
    studio(scene)
    lamp("POINT", 300, (0, 2, 1), shadow_soft_size=0.3)
    for x, method in ((-1.4, "BURLEY"), (0, "RANDOM_WALK"), (1.4, "RANDOM_WALK_SKIN")):
        look = material()
        bump = node(look, "Bump", {"Height": node(look, "TexWave"), "Distance": 0.03})
        inputs = {"Base Color": (0.9, 0.5, 0.2, 1), "Subsurface Weight": 0.8, "Normal": bump}
        inputs |= {"Subsurface Scale": 0.3, "Subsurface Radius": (1, 0.4, 0)}
        finish(look, "BsdfPrincipled", inputs, subsurface_method=method)
        assign(monkey(look, location=(x, 0, 0.8)), scale=(0.55,) * 3)


def voxel_object(obj: bpy.types.Object) -> bpy.types.Object:
    """Writes a mesh's voxels to a file, and puts a volume object that reads it in its place."""
    source = link(bpy.data.volumes.new("Source"))
    assign(source.modifiers.new("Fill", "MESH_TO_VOLUME"), object=obj, voxel_amount=40)
    path = Path("voxels.vdb").resolve()
    assert source.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.grids.save(str(path))
    bpy.data.batch_remove([source, obj])
    return link(assign(bpy.data.volumes.new("Voxels"), filepath=str(path)))


@case("volume")
def voxel_files(scene: Scene) -> None:
    studio(scene)
    scene.cycles.volume_bounces = 1
    plain = assign(voxel_object(monkey(None, location=(0, 0, 0))), location=(-1.3, 0, 0.8))
    plain.scale = (-0.6, 0.6, 0.6)
    fire = link(plain.data.copy(), location=(0.8, 0, 1), rotation_euler=(0, 0.4, 0.5))
    fire.data.render.space = "WORLD"
    look = material()
    heat = node(look, "VolumeInfo").outputs["Density"]
    inputs = {"Density": 4, "Emission Strength": heat, "Emission Color": (1, 0.3, 0.05, 1)}
    fire.data.materials.append(finish(look, "VolumePrincipled", inputs))


def with_volume(scene: Scene, values: dict) -> None:
    studio(scene)
    scene.cycles.volume_bounces = 4
    shape("cube", surface(**values), location=(0, 0, 1.05))


variations(
    "volume",
    "box",
    with_volume,
    {
        "absorption": {"kind": "VolumeAbsorption", "inputs": {"Color": (*RED, 1)}},
        "forward_scatter": {"kind": "VolumeScatter", "inputs": {"Density": 1.5, "Anisotropy": 0.6}},
        "fire": {
            "kind": "VolumePrincipled",
            "inputs": {"Blackbody Intensity": 1, "Temperature": 1300},
        },
    },
)


@case("volume")
def procedural_cloud(scene: Scene) -> None:
    studio(scene)
    look = material()
    density = node(
        look, "MapRange", {0: node(look, "TexNoise", {"Scale": 3.0}), 1: 0.5, 2: 0.7, 4: 8.0}
    )
    shape("cube", finish(look, "VolumePrincipled", {"Density": density}), location=(0, 0, 1.05))


@case("volume")
def camera_inside_fog(scene: Scene) -> None:
    floor()
    monkey(matte(*RED))
    lamp("SPOT", 3000, spot_size=0.6)
    shape("cube", surface("VolumeScatter", {"Density": 0.06}), scale=(8,) * 3)


@case("volume")
def voxel_grid(scene: Scene) -> None:
    studio(scene)
    chain(monkey(None), surface("VolumePrincipled", {"Density": 6}), ("MeshToVolume", {}))
