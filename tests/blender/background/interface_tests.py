"""The panels show what Kiln honours, and Kiln leaves no trace in the file."""

import re
from pathlib import Path
from types import SimpleNamespace

import bpy
import cycles.ui
from inside import (
    ADDON,
    RED,
    addon,
    assert_colour,
    enable,
    folder,
    is_shown,
    render,
    start_scene,
    tile,
)
from processes import workers

import displacement
import moving
from stage import CASES, aim, assign, lamp, link, sky
from textured_media import be_biased

assert displacement  # They fill CASES.
assert moving

# Settings that do something only in a scene made for them, with another value, by such a case.
IN_THEIR_OWN_SCENE = {
    "hair/curves_diffuse": {"shape": "THICK", "subdivisions": 1},
    "scene/adaptive_subdivision": {
        "dicing_rate": 2,
        "max_subdivisions": 3,
        "offscreen_dicing_scale": 2,
        "dicing_camera": "Other",
    },
    "scene/culling": {
        "use_camera_cull": False,
        "camera_cull_margin": 5,
        "use_distance_cull": False,
        "distance_cull_margin": 20,
    },
    "scene/shutter_rolling": {
        "use_motion_blur": False,
        "use_deform_motion": False,
        "motion_steps": 2,
        "rolling_shutter_type": "NONE",
        "rolling_shutter_duration": 0.5,
    },
}

# Cycles has settings of these names, but the export means something else by them.
NOT_SETTINGS_OF_KILN = {"shadow"}
# Cycles shows these only among its debugging options.
NOT_SETTINGS_OF_KILN |= {"use_pixel_jitter", "denoising_store_motion_passes"}
if bpy.app.version >= (5, 0):  # Which keeps it for old files.
    NOT_SETTINGS_OF_KILN |= {"use_auto_tile"}
if bpy.app.version >= (4, 5):  # It became the object's own.
    NOT_SETTINGS_OF_KILN |= {"shadow_terminator_offset"}


class Recorder:
    """A layout that notes the settings drawn into it."""

    def __init__(self, drawn):
        vars(self)["drawn"] = drawn

    def prop(self, owner, name, **_):
        self.drawn[owner, name] = None

    def __getattr__(self, _name):
        return lambda *_, **__: self

    def __setattr__(self, _name, _value):
        pass


def drawn_settings(scene, obj, everywhere=False):
    """In the clones of Cycles' panels; with `everywhere`, also where Kiln adds its own."""
    drawn = {}
    is_light = obj.type == "LIGHT"
    context = SimpleNamespace(
        engine="KILN",
        scene=scene,
        view_layer=scene.view_layers[0],
        world=scene.world,
        object=obj,
        active_object=obj,
        light=obj.data if is_light else None,
        camera=scene.camera.data,
        volume=None,
        material=obj.active_material,
        material_slot=None,
        preferences=bpy.context.preferences,
        region=SimpleNamespace(type="WINDOW", alignment="NONE"),
        space_data=SimpleNamespace(type="PROPERTIES"),
    )
    withheld = addon("ui.withheld")
    for draw in (withheld.draw_panorama, withheld.draw_feature_set) if everywhere else ():
        draw(SimpleNamespace(layout=Recorder(drawn)), context)
    for panel in addon("ui.panels").clones + [withheld.KILN_PT_adaptive_subdivision] * everywhere:
        if panel.bl_space_type == "PROPERTIES" and is_shown(panel, context):
            for method in {"draw", "draw_header"} & vars(panel).keys():
                getattr(panel, method)(SimpleNamespace(layout=Recorder(drawn)), context)
    return list(drawn)


def other_values(owner, name):
    prop, value = owner.bl_rna.properties[name], getattr(owner, name)
    if prop.type == "ENUM":
        return [item.identifier for item in prop.enum_items if item.identifier != value]
    if prop.type == "BOOLEAN":
        return [not value]
    return [value + (1 if value < 2 else -1) if prop.type == "INT" else value / 2 + 0.01]


def everything_kiln_gets(scene):
    settings, path = addon("sync.settings"), folder() / "scene.kiln"
    addon("render.dry_run").run(bpy.context, lambda sync: sync.scene.save(path))
    depsgraph, reader = bpy.context.evaluated_depsgraph_get(), addon("sync.denoising")
    viewport = settings.viewport_settings(scene, 8, 8, addon("binding").Rect())
    denoising = (reader.final_denoising(depsgraph, False), reader.viewport_denoising(scene))
    return path.read_bytes(), viewport, denoising


def test_every_visible_cycles_setting_does_something(scene):
    objects = [tile(RED), lamp("AREA", 10)]
    sky(scene, (1, 1, 1, 1))
    scene.world.cycles.sampling_method = "MANUAL"
    scene.render.film_transparent = scene.render.use_simplify = True
    assign(scene.cycles, use_denoising=True, use_preview_denoising=True, samples=8, tile_size=64)
    assign(scene.cycles, pixel_filter_type="GAUSSIAN", use_fast_gi=True)
    assign(scene.cycles, use_adaptive_sampling=True, use_preview_adaptive_sampling=True)
    be_biased(scene)
    if hasattr(scene.cycles, "use_sample_subset"):
        assign(scene.cycles, use_sample_subset=True, sample_offset=1, sample_subset_length=6)
    drawn = {found for obj in objects for found in drawn_settings(scene, obj)}
    ours = [(owner, name) for owner, name in drawn if isinstance(owner, bpy.types.PropertyGroup)]
    assert len(ours) > 40
    elsewhere = {"preview_dicing_rate", "bake_type"}.union(*IN_THEIR_OWN_SCENE.values())
    ours = [(owner, name) for owner, name in ours if name not in elsewhere]
    names = {name for _, name in drawn}
    assert {"is_holdout", "use_pass_z", "adaptive_threshold", "ao_bounces"} <= names
    assert not {"use_guiding", "light_sampling_threshold"} & names
    before, idle = everything_kiln_gets(scene), []
    assert everything_kiln_gets(scene) == before
    for owner, name in ours:
        original = getattr(owner, name)
        for value in [2] if name == "samples" else other_values(owner, name):
            setattr(owner, name, value)
            scene.update_tag()
            if everything_kiln_gets(scene) == before:
                idle.append((name, value))
            setattr(owner, name, original)
    assert not idle, idle


def test_geometry_settings_do_something(scene):
    for case, changes in IN_THEIR_OWN_SCENE.items():
        scene = start_scene()
        aim(assign(scene.camera, location=(0.8, -5.5, 2.6))).data.type = "PERSP"
        CASES[case](scene)
        other = link(bpy.data.cameras.new("Other"), location=(0, 0, 30))
        owners = [scene.cycles, scene.cycles_curves, *(obj.cycles for obj in scene.objects)]
        before = everything_kiln_gets(scene)
        for name, value in changes.items():
            originals = {owner: getattr(owner, name) for owner in owners if hasattr(owner, name)}
            for owner in originals:
                setattr(owner, name, other if value == "Other" else value)
            assert everything_kiln_gets(scene) != before, name
            for owner, original in originals.items():
                setattr(owner, name, original)
            scene.update_tag()
            after = everything_kiln_gets(scene)
            assert after == before, name


def settings_that_the_export_reads(scene, obj):
    """The names of Cycles' own settings that stand in the export's source."""
    files = set(Path(addon("sync").__file__).parent.glob("*.py"))
    source = "".join(path.read_text() for path in files if path.stem != "unsupported")
    words = set(re.findall(r'(?<=[."}])\w+', source))
    groups = [
        scene,
        scene.world,
        obj,
        obj.active_material,
        bpy.data.lights[0],
        scene.view_layers[0],
    ]
    groups = [each.cycles for each in groups] + [scene.cycles_curves, scene.world.cycles_visibility]
    names = {name for group in groups for name in type(group).__annotations__}
    return {name for name in names if name in words or name.replace("preview_", "", 1) in words}


def test_every_honoured_setting_can_be_reached(scene):
    objects = [tile(RED), lamp("AREA", 10)]
    displacement.subdivide(objects[0], "CATMULL_CLARK")
    sky(scene, (1, 1, 1, 1))
    scene.world.cycles.sampling_method, scene.render.film_transparent = "MANUAL", True
    scene.view_layers.new("Second").samples = 4
    assign(scene.cycles, pixel_filter_type="GAUSSIAN", use_fast_gi=True, fast_gi_method="REPLACE")
    assign(scene.cycles, use_adaptive_sampling=True, use_preview_adaptive_sampling=True)
    be_biased(scene)
    camera, drawn = assign(scene.camera.data, type="PANO"), set()
    for kind in camera.bl_rna.properties["panorama_type"].enum_items:
        camera.panorama_type = kind.identifier
        drawn |= {name for obj in objects for _, name in drawn_settings(scene, obj, True)}
    wanted = settings_that_the_export_reads(scene, objects[0]) - NOT_SETTINGS_OF_KILN
    assert len(wanted) > 60
    starts = ("panorama_", "fisheye_", "latitude_", "longitude_", "central_")
    wanted |= {
        prop.identifier for prop in camera.bl_rna.properties if prop.identifier.startswith(starts)
    }
    assert not wanted - drawn, wanted - drawn
    assert "use_adaptive_subdivision" in drawn


def test_panels_stand_in_cycles_order(scene):
    clone_name, clones = addon("ui.borrowed").clone_name, addon("ui.panels").clones
    theirs = [clone_name(panel.__name__) for panel in cycles.ui.classes]
    ours = [panel.__name__ for panel in clones if panel.__name__ in theirs]
    assert len(ours) > 70
    assert ours == [name for name in theirs if name in ours]
    linking = [name for name in theirs if name.endswith("_linking")]
    assert set(linking) <= set(ours)


def snapshot():
    """Every stored value of the data-blocks that a render touches, one level into their groups."""

    def values(struct, depth):
        for prop in struct.bl_rna.properties:
            value = getattr(struct, prop.identifier)
            if prop.identifier == "users":  # Not stored; Blender 4.2 miscounts on copying a scene.
                continue
            if prop.type not in {"POINTER", "COLLECTION"}:
                yield prop.identifier, str(value[:] if getattr(prop, "is_array", False) else value)
            elif depth and prop.identifier in {"cycles", "render", "cycles_visibility"}:
                yield from values(value, depth - 1)

    kinds = ("scenes", "objects", "materials", "lights", "worlds", "cameras", "meshes")
    blocks = [block for kind in kinds for block in getattr(bpy.data, kind)]
    return [(sorted(block.keys()), list(values(block, 1))) for block in blocks]


def test_switching_back_leaves_the_file_as_it_was(scene):
    tile(RED)
    lamp("POINT", 10)
    sky(scene, (1, 1, 1, 1))
    scene.render.engine = "CYCLES"
    render()
    snapshot()  # Reading a group of settings creates it.
    before = snapshot()
    scene.render.engine = "KILN"
    render()
    bpy.ops.kiln.check_scene()
    scene.render.engine = "CYCLES"
    changed = [set(a[1]) ^ set(b[1]) for a, b in zip(before, snapshot(), strict=True)]
    assert snapshot() == before, changed


def test_compositor_runs_and_keeps_its_links(scene):
    tile(RED)
    scene.render.engine, scene.view_layers[0].use_pass_diffuse_color = "CYCLES", True
    if bpy.app.version >= (5, 0):
        tree = scene.compositing_node_group = bpy.data.node_groups.new("Tree", "CompositorNodeTree")
        tree.interface.new_socket("Image", in_out="OUTPUT", socket_type="NodeSocketColor")
        output, pass_name = tree.nodes.new("NodeGroupOutput"), "Diffuse Color"
    else:
        scene.use_nodes = True
        tree = scene.node_tree
        output, pass_name = tree.nodes["Composite"], "DiffCol"
    kinds = ("RLayers", "Invert", "Viewer")
    layers, invert, viewer = (tree.nodes.new(f"CompositorNode{kind}") for kind in kinds)
    tree.links.new(layers.outputs["Image"], invert.inputs["Color"])
    tree.links.new(invert.outputs[0], output.inputs[0])
    tree.links.new(layers.outputs[pass_name], viewer.inputs[0])
    scene.render.engine = "KILN"
    assert_colour(render(), (0, 1, 1))
    scene.render.engine = "CYCLES"
    (link,) = viewer.inputs[0].links
    assert (link.from_socket.name, link.from_socket.enabled) == (pass_name, True)


def test_disabling_removes_everything(scene):
    render()
    assert "KILN" in bpy.types.RENDER_PT_format.COMPAT_ENGINES
    assert hasattr(bpy.types, "KILN_RENDER_PT_sampling")
    bpy.ops.preferences.addon_disable(module=ADDON)
    try:
        assert not [name for name in dir(bpy.types) if name.startswith("KILN")]
        assert "KILN" not in bpy.types.RENDER_PT_format.COMPAT_ENGINES
        assert not workers()
    finally:
        enable()
    scene.render.engine = "KILN"
    render()
