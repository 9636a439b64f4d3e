"""Light and shadow linking. Blender keeps its sets from Python, so they are worked out again."""

from collections import defaultdict
from collections.abc import Iterator

import bpy

from .common import uid

MAX_SETS = 64
ALL_SETS = (1 << MAX_SETS) - 1

# The uids of the collections that name an object, each with whether it includes it.
Mentions = frozenset[tuple[int, bool]]


def _mentioned(collection: bpy.types.Collection) -> Iterator[tuple[bpy.types.Object, bool]]:
    for obj, entry in zip(collection.objects, collection.collection_objects, strict=True):
        yield obj, entry.light_linking.link_state == "INCLUDE"
    for child, entry in zip(collection.children, collection.collection_children, strict=True):
        for obj in child.all_objects:
            yield obj, entry.light_linking.link_state == "INCLUDE"


class Sets:
    """Objects that the same collections name in the same way share a set; all others have 0."""

    def __init__(self, collections: dict[int, bpy.types.Collection]) -> None:
        """`collections` are by the uid of their emitter."""
        self.collection_of = {emitter: uid(linked) for emitter, linked in collections.items()}
        mentions: dict[int, set[tuple[int, bool]]] = defaultdict(set)
        for key, collection in {uid(linked): linked for linked in collections.values()}.items():
            for obj, is_included in _mentioned(collection):
                mentions[uid(obj)].add((key, is_included))
        numbers: dict[Mentions, int] = {frozenset(): 0}
        self._set_of: dict[int, int] = {}
        self._masks: dict[tuple[int, bool], int] = defaultdict(int)
        for key, named in mentions.items():
            number = numbers.setdefault(frozenset(named), len(numbers))
            if number >= MAX_SETS:  # Blender has the same limit.
                continue
            self._set_of[key] = number
            for mention in named:
                self._masks[mention] |= 1 << number

    def set_of(self, object_uid: int) -> int:
        return self._set_of.get(object_uid, 0)

    def reached_by(self, emitter_uid: int) -> int:
        key = self.collection_of.get(emitter_uid, 0)
        return (self._masks[key, True] or ALL_SETS) & ~self._masks[key, False]


class Linking:
    def __init__(self, depsgraph: bpy.types.Depsgraph) -> None:
        receivers, blockers = {}, {}
        object_type = bpy.types.Object  # Slow to look up.
        for block in depsgraph.ids if bpy.data.collections else ():
            if isinstance(block, object_type):
                linking = block.original.light_linking
                if collection := linking.receiver_collection:
                    receivers[uid(block)] = collection
                if collection := linking.blocker_collection:
                    blockers[uid(block)] = collection
        self.light, self.shadow = Sets(receivers), Sets(blockers)
        self.is_used = bool(receivers or blockers)

    def is_current(self, obj: bpy.types.Object) -> bool:
        linking, key = obj.original.light_linking, uid(obj)
        return all(
            sets.collection_of.get(key) == (collection and uid(collection))
            for sets, collection in (
                (self.light, linking.receiver_collection),
                (self.shadow, linking.blocker_collection),
            )
        )
