"""After any sequence of edits, a session that has seen them all gives the picture of a new one."""

import dataclasses
import os
import random

import bpy
import numpy as np
from inside import addon, filled, glow_from, start_scene, tile
from live import LiveSync

from random_scenes.building import Builder, look_of
from random_scenes.recipe import lamp_parts, object_parts, pick
from stage import aim, picture

kiln = addon("binding")
FIRST, COUNT = map(int, os.environ.get("KILN_TEST_EDIT_SEEDS", "1 4").split())
EDITS = 14
# Other values for the engine's settings. Those of the frame's size and passes stay.
SETTINGS = {
    "texture_limit": (0, 2, 4),
    "texture_scale": (1.0, 0.2),
    "clamp_direct": (0.0, 0.3),
    "clamp_indirect": (0.0, 0.3),
    "light_tree": (True, False),
    "blender_version": (402, 503),
    "max_bounces": (1, 12),
    "filter_width": (0.5, 3.0),
    "volume_step_rate": (1.0, 4.0),
    "ao_bounces": (0, 1),
    "ao_added": (0.0, 1.0),
    "motion_blur": (True, False),
    "transparent_film": (True, False),
}


class Editor:
    def __init__(self, scene, seed):
        self.rng, self.builder = random.Random(seed), Builder(scene)
        self.settings = kiln.Settings(width=24, height=24, samples=2)
        self.count = 0
        aim(tile(glow_from("TexImage", image=picture()), 0, 3), (0, -5, 3))
        for edit in (self.add_object, self.add_object, self.add_lamp, self.set_world):
            edit()

    def edit(self):
        edits = [self.add_object, self.add_lamp, self.set_world, self.change_object, self.restyle]
        edits += [self.remove, self.move, self.hide, self.repaint, *[self.change_setting] * 4]
        (chosen := self.rng.choice(edits))()
        return chosen.__name__

    def _some(self):
        return self.rng.choice(sorted(self.builder.objects.items()))

    def add_object(self):
        self.count += 1
        self.builder.add(object_parts(self.rng, self.count))

    def add_lamp(self):
        self.count += 1
        self.builder.add(lamp_parts(self.rng, self.count))

    def set_world(self):
        self.builder.add([pick(self.rng, "world", 0)])

    def change_object(self):
        owner, obj = self._some()
        table = "lamp trait" if obj.type == "LIGHT" else self.rng.choice(["trait", "modifier"])
        self.builder.add([pick(self.rng, table, owner)])

    def restyle(self):
        owner, obj = self._some()
        if obj.type == "LIGHT":
            obj.data.energy *= 2
        else:
            obj.active_material = look_of(object_parts(self.rng, owner), owner)

    def remove(self):
        if len(self.builder.objects) > 2:
            bpy.data.objects.remove(self.builder.objects.pop(self._some()[0]))

    def move(self):
        self._some()[1].location.x += 0.4

    def hide(self):
        self._some()[1].hide_viewport ^= True

    def repaint(self):
        for look in bpy.data.materials:
            if texture := look.node_tree.nodes.get("Image Texture"):
                texture.image = self.rng.choice([picture(), filled((0.2, 0.7, 0.4))])

    def change_setting(self):
        name = self.rng.choice(sorted(SETTINGS))
        others = [value for value in SETTINGS[name] if value != getattr(self.settings, name)]
        self.settings = dataclasses.replace(self.settings, **{name: self.rng.choice(others)})


def picture_of(session, sync, settings):
    to_world = (1, 0, 0, 0, 0, 0.28, -0.96, -7, 0, 0.96, 0.28, 3)
    sync.set_view(kiln.Camera(to_world=to_world, bottom=-0.36, top=0.36), settings, None)
    return session.render_picture(sync.scene)


def test_random_edits(_scene):
    library = addon("package").library()
    with kiln.Session(library) as kept, kiln.Session(library) as other:
        for seed in range(FIRST, FIRST + COUNT):
            editor, live, done = Editor(start_scene(), seed), LiveSync(), []
            for _ in range(EDITS):
                done.append(editor.edit())
                live.flush()
                found = picture_of(kept, live.sync, editor.settings)
                other.release()
                expected = picture_of(other, live.fresh(), editor.settings)
                assert expected[..., :3].any()
                # The order of sums differs, and rounding can turn a single path.
                share = 1 - np.isclose(found, expected, rtol=1e-3, atol=1e-3).all(-1).mean()
                assert share < 0.01, (
                    f"seed {seed}: {share:.0%} differ after {done}, {editor.settings}"
                )
