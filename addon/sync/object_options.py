"""An object's part in linking and compositing."""

import bpy

from .. import binding as kiln
from .common import uid
from .linking import Linking
from .passes import asset_name


def set_object_options(
    item: kiln.Object, source: bpy.types.Object, top: bpy.types.Object, linking: Linking
) -> None:
    """`top` is the instancer, or the object again."""
    item.shadow_catcher = source.is_shadow_catcher or top.is_shadow_catcher
    item.light_group = source.lightgroup or top.lightgroup
    item.ao_distance = source.cycles.ao_distance or top.cycles.ao_distance
    if source.parent:
        item.asset_name = asset_name(source)
    if linking.is_used:
        own, instancer = uid(source), uid(top)
        item.light_sets = linking.light.reached_by(own)
        item.shadow_sets = linking.shadow.reached_by(own)
        item.receiver_set = linking.light.set_of(instancer, own)
        item.blocker_set = linking.shadow.set_of(instancer, own)
