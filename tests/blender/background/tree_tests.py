"""Node trees as people leave them give Cycles' colours."""

import bpy
from inside import Skip, assert_looks_as_in_cycles, raises, render, tile

from stage import assign, finish, material, node, picture

PINK, TEAL = (0.9, 0.3, 0.5, 1), (0.1, 0.6, 0.7, 1)
SOCKETS = ("Float", "Int", "Bool", "Vector", "Color")


def looks_of(*builders):
    """A builder returns the socket whose value shows, unless it adds the outputs itself."""
    looks = {}
    for build in builders:
        look = looks[build.__name__] = material()
        if (shown := build(look)) is not None:
            finish(look, "Emission", {"Color": shown})
    return looks


def add(owner, kind, **properties):
    return assign(getattr(owner, "node_tree", owner).nodes.new(kind), **properties)


def connect(source, target):
    return source.id_data.links.new(source, target)


def varying(owner):
    """From -1 to 2, and different in each channel."""
    uv = node(owner, "TexCoord").outputs["UV"]
    inputs = {0: uv, 1: (3, 2, 1), 2: (-1, 0.1, 0.7)}
    return node(owner, "VectorMath", inputs, operation="MULTIPLY_ADD").outputs[0]


def group(given="Color", returned="Color"):
    """Returns the tree, the socket that brings its input, and the one that takes its output."""
    tree = bpy.data.node_groups.new("Group", "ShaderNodeTree")
    tree.interface.new_socket("In", socket_type=f"NodeSocket{given}")
    tree.interface.new_socket("Out", in_out="OUTPUT", socket_type=f"NodeSocket{returned}")
    return tree, add(tree, "NodeGroupInput").outputs[0], add(tree, "NodeGroupOutput").inputs[0]


def use(owner, tree, value=None):
    return node(owner, "Group", {} if value is None else {0: value}, node_tree=tree).outputs[0]


def inverter():
    tree, given, returned = group()
    connect(node(tree, "Invert", {"Color": given}).outputs[0], returned)
    return tree


def output(look, colour, **properties):
    glow = node(look, "Emission", {"Color": colour})
    return node(look, "OutputMaterial", {"Surface": glow}, **properties)


def brightened(owner, source):
    """Shows whether a link counts: without one, the input keeps its own colour."""
    made = node(owner, "Gamma", {"Color": PINK, "Gamma": 0.8})
    connect(source, made.inputs[0])
    return made.outputs[0]


def test_groups(scene):
    def nested_and_shared(look):
        inner, (outer, given, returned) = inverter(), group()
        connect(use(outer, inner, brightened(outer, use(outer, inner, given))), returned)
        return use(look, outer, use(look, inner, varying(look)))

    def own_value(look):
        return use(look, inverter(), TEAL)

    def unlinked_output(look):
        tree, _, returned = group()
        returned.default_value = TEAL
        return brightened(look, use(look, tree))

    def no_output(look):
        tree, _, returned = group()
        tree.nodes.remove(returned.node)
        return brightened(look, use(look, tree))

    def second_output_active(look):
        tree, given, returned = group()
        connect(given, returned)
        second = add(tree, "NodeGroupOutput", is_active_output=True)
        connect(node(tree, "Invert", {"Color": given}).outputs[0], second.inputs[0])
        return use(look, tree, TEAL)

    def muted(look):
        shown = use(look, inverter(), varying(look))
        shown.node.mute = True
        return shown

    def deleted(look):
        shown = brightened(look, use(look, tree := inverter(), TEAL))
        bpy.data.node_groups.remove(tree)
        return shown

    def unlinked_texture_vector(look):
        tree, given, returned = group("Vector")
        connect(node(tree, "TexGradient", {"Vector": given}).outputs[0], returned)
        return use(look, tree, (0.3, 0, 0))

    def shader(look):
        tree, given, returned = group("Shader", "Shader")
        connect(node(tree, "AddShader", {0: given, 1: given}).outputs[0], returned)
        glow = node(look, "Emission", {"Color": TEAL})
        node(look, "OutputMaterial", {"Surface": use(look, tree, glow)})

    def material_output_inside(look):
        tree, given, _ = group()
        output(tree, given)
        use(look, tree, TEAL)

    def material_output_inside_too(look):
        material_output_inside(look)
        output(look, PINK)

    def with_an_aov(look):
        tree = inverter()
        node(tree, "OutputAOV", {"Color": node(tree, "TexNoise")})
        return use(look, tree, TEAL)

    builders = [nested_and_shared, own_value, unlinked_output, no_output, second_output_active]
    builders += [muted, deleted, unlinked_texture_vector, shader, material_output_inside]
    assert_looks_as_in_cycles(scene, looks_of(*builders, material_output_inside_too, with_an_aov))


def test_implicit_conversions(scene):
    def constant(look):
        made = node(look, "RGB").outputs[0]
        return assign(made, default_value=(2.6, 1.7, 0.4, 1))

    looks = {}
    for first in SOCKETS:
        for second in SOCKETS:
            tree, given, returned = group(first, second)
            connect(given, returned)
            for name, source in (("varying", varying), ("constant", constant)):
                look = material()
                shown = {"Color": use(look, tree, source(look))}
                looks[f"{name} {first} to {second}"] = finish(look, "Emission", shown)
    assert_looks_as_in_cycles(scene, looks)


def test_reroutes_muting_and_loose_ends(scene):
    def rerouted(look, source=None):
        reroute = add(look, "NodeReroute")
        if source:
            connect(source, reroute.inputs[0])
        return reroute.outputs[0]

    def reroutes(look):
        return rerouted(look, rerouted(look, varying(look)))

    def loose_reroute(look):
        return brightened(look, rerouted(look))

    def muted_link(look):
        shown = brightened(look, varying(look))
        shown.node.inputs[0].links[0].is_muted = True
        return shown

    def muted_link_into_reroute(look):
        middle = rerouted(look, varying(look))
        shown = brightened(look, middle)
        middle.node.inputs[0].links[0].is_muted = True
        return shown

    def muted_converter(look):
        return node(look, "Math", {0: varying(look)}, mute=True).outputs[0]

    def muted_without_links(look):
        return brightened(look, node(look, "Invert", {"Color": TEAL}, mute=True).outputs[0])

    def muted_texture(look):
        return brightened(look, node(look, "TexChecker", mute=True).outputs[0])

    def muted_mix_shader(look):
        glows = {i: node(look, "Emission", {"Color": c}) for i, c in ((1, PINK), (2, TEAL))}
        node(look, "OutputMaterial", {"Surface": node(look, "MixShader", glows, mute=True)})

    def collapsed_socket(look):
        shown = brightened(look, varying(look))
        shown.node.hide = True
        shown.node.parent = add(look, "NodeFrame")
        return shown

    def output_of_another_mode(look):
        source = node(look, "VectorMath", {0: varying(look)})
        shown = brightened(look, source.outputs["Vector"])
        source.operation = "LENGTH"
        return shown

    def loop(look):
        first = node(look, "Invert", {"Color": TEAL})
        connect(second := brightened(look, first.outputs[0]), first.inputs["Color"])
        return second

    def shader_into_colour(look):
        return brightened(look, node(look, "Emission", {"Color": TEAL}).outputs[0])

    def colour_into_surface(look):
        node(look, "OutputMaterial", {"Surface": node(look, "Invert", {"Color": varying(look)})})

    def half_a_mix(look):
        mix = node(look, "MixShader", {0: 0.3, 2: node(look, "Emission", {"Color": TEAL})})
        node(look, "OutputMaterial", {"Surface": mix})

    def eevee_node(look):
        glow = node(look, "Emission", {"Color": TEAL})
        return brightened(look, node(look, "ShaderToRGB", {0: glow}).outputs[0])

    def image_node_without_image(look):
        return node(look, "TexImage").outputs[0]

    builders = [reroutes, loose_reroute, muted_link, muted_link_into_reroute, muted_converter]
    builders += [muted_without_links, muted_texture, muted_mix_shader, collapsed_socket, loop]
    builders += [output_of_another_mode, shader_into_colour, colour_into_surface, half_a_mix]
    assert_looks_as_in_cycles(scene, looks_of(*builders, eevee_node, image_node_without_image))


def test_several_outputs(scene):
    looks = {"none": material()}
    for first in ("ALL", "CYCLES", "EEVEE"):
        for second in ("ALL", "CYCLES", "EEVEE"):
            for active in (0, 1):
                look = looks[f"{first} and {second}, {active} active"] = material()
                both = output(look, PINK, target=first), output(look, TEAL, target=second)
                both[active].is_active_output = True
    assign(output(looks.setdefault("muted", material()), PINK), mute=True)
    assert_looks_as_in_cycles(scene, looks)


def test_animated_values(scene):
    def keyed(socket):
        for frame, socket.default_value in ((1, PINK), (9, TEAL)):
            socket.keyframe_insert("default_value", frame=frame)

    def keyed_in_a_group(look):
        tree, _, returned = group()
        invert = node(tree, "Invert")
        keyed(invert.inputs["Color"])
        connect(invert.outputs[0], returned)
        return use(look, tree)

    def keyed_colour_node(look):
        keyed(shown := node(look, "RGB").outputs[0])
        return shown

    def driven(look):
        shown = node(look, "Value").outputs[0]
        shown.driver_add("default_value").driver.expression = "frame / 10"
        return shown

    def keyed_ramp(look):
        ramp = node(look, "ValToRGB", {0: varying(look)})
        stop = ramp.color_ramp.elements[0]
        for frame, stop.position in ((1, 0), (9, 0.8)):
            stop.keyframe_insert("position", frame=frame)
        return ramp.outputs[0]

    def scene_time(look):
        return add(look, "GeometryNodeInputSceneTime").outputs["Seconds"]

    builders = [keyed_in_a_group, keyed_colour_node, driven, keyed_ramp]
    looks = looks_of(*builders, *([scene_time] if bpy.app.version >= (5, 2) else []))
    for frame in (3, 7):
        scene.frame_set(frame)
        assert_looks_as_in_cycles(scene, looks)


def repeated(owner, start, count=3):
    first, last = add(owner, "GeometryNodeRepeatInput"), add(owner, "GeometryNodeRepeatOutput")
    first.pair_with_output(last)
    last.repeat_items.new("RGBA", "Value")
    first.inputs["Iterations"].default_value = count
    connect(start, first.inputs["Value"])
    step = {0: first.outputs["Value"], 1: (0.5, 0.6, 0.7), 2: first.outputs["Iteration"]}
    step = node(owner, "VectorMath", step, operation="MULTIPLY_ADD")
    connect(step.outputs[0], last.inputs["Value"])
    return last.outputs["Value"]


def test_zones_bundles_and_closures(scene):
    if bpy.app.version < (5, 0):
        raise Skip("they came with Blender 5")

    def repeat(look):
        return repeated(look, varying(look))

    def no_repeats(look):
        return repeated(look, varying(look), 0)

    def repeat_in_a_group(look):
        tree, given, returned = group()
        connect(repeated(tree, given), returned)
        return use(look, tree, varying(look))

    def repeat_of_an_image(look):
        return repeated(look, node(look, "TexImage", image=picture()).outputs[0])

    def repeat_for_cycles_alone(look):
        output(look, PINK, target="EEVEE")
        output(look, repeated(look, varying(look)), target="CYCLES")
        output(look, TEAL, target="ALL").is_active_output = True

    def bundled(look):
        combine = add(look, "NodeCombineBundle")
        combine.bundle_items.new("RGBA", "Tint")
        connect(varying(look), combine.inputs["Tint"])
        return combine.outputs[0]

    def unbundled(owner, source):
        separate = add(owner, "NodeSeparateBundle")
        separate.bundle_items.new("RGBA", "Tint")
        connect(source, separate.inputs[0])
        return separate.outputs["Tint"]

    def bundle(look):
        return unbundled(look, bundled(look))

    def bundle_into_a_group(look):
        tree, given, returned = group("Bundle")
        connect(unbundled(tree, given), returned)
        return use(look, tree, bundled(look))

    def closure(look):
        first, last = add(look, "NodeClosureInput"), add(look, "NodeClosureOutput")
        first.pair_with_output(last)
        call = add(look, "NodeEvaluateClosure")
        for owner in (last, call):
            owner.input_items.new("RGBA", "Given")
            owner.output_items.new("RGBA", "Returned")
        inside = node(look, "Invert", {"Color": first.outputs["Given"]})
        connect(inside.outputs[0], last.inputs["Returned"])
        connect(last.outputs[0], call.inputs[0])
        connect(varying(look), call.inputs["Given"])
        return call.outputs["Returned"]

    def menu_switch(look):
        switch = add(look, "GeometryNodeMenuSwitch", data_type="RGBA")
        switch.inputs["A"].default_value = PINK
        connect(varying(look), switch.inputs["B"])
        switch.inputs["Menu"].default_value = "B"
        return switch.outputs[0]

    builders = [repeat, no_repeats, repeat_in_a_group, repeat_of_an_image, repeat_for_cycles_alone]
    looks = looks_of(*builders, bundle, bundle_into_a_group, closure, menu_switch)
    assert_looks_as_in_cycles(scene, looks)


def test_tree_past_the_limits_is_refused_by_name(scene):
    """Each group holds the one before it twice, so the last stands for 65,536 nodes."""
    inner = inverter()
    for _ in range(16):
        tree, given, returned = group()
        halves = {index: use(tree, inner, given) for index in (0, 1)}
        connect(node(tree, "VectorMath", halves).outputs[0], returned)
        inner = tree
    look = assign(material(), name="Fractal")
    tile(finish(look, "Emission", {"Color": use(look, inner, varying(look))}))
    with raises("Material 'Fractal' cannot be rendered: it has more than 50000"):
        render()
    look.node_tree.nodes["Group"].mute = True
    assert render()[..., :3].max() > 0.5
