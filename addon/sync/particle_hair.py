"""Reads the hair of an object's particle systems, which Blender gives out a point at a time."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import bpy
import numpy as np
from mathutils import Vector
from numpy.typing import NDArray

from .. import binding as kiln
from .attributes import Wanted, texture_space
from .color import decode_srgb
from .curves import CurveStyle
from .names import name_of
from .stopping import check_stop, stoppable

_STRANDS_AT_ONCE = 32


def _packed_by_slices(rows: Iterable[Any]) -> bytes:
    return np.fromiter(chain.from_iterable([row[:] for row in rows]), np.float32).tobytes()


# The buffer protocol of Blender 5 leaves next to nothing beside the calls that make the vectors.
_packed_vectors = b"".join if hasattr(Vector, "__buffer__") else _packed_by_slices


def hair_modifiers(obj: bpy.types.Object, is_final: bool) -> list[bpy.types.ParticleSystemModifier]:
    return [
        modifier
        for modifier in obj.modifiers
        if modifier.type == "PARTICLE_SYSTEM"
        and (modifier.show_render if is_final else modifier.show_viewport)
        and modifier.particle_system.settings.type == "HAIR"
        and modifier.particle_system.settings.render_type == "PATH"
    ]


@dataclass(frozen=True)
class ParticleHair:
    """Stands where an object's data would."""

    emitter: bpy.types.Object
    is_final: bool

    def as_pointer(self) -> int:
        return self.emitter.as_pointer()


def _table(rows: Iterable[Sequence[float]], width: int) -> NDArray:
    return np.frombuffer(_packed_by_slices(stoppable(rows)), np.float32).reshape(-1, width)


class _Strands:
    """Those of one particle system: its children, or its parents if it has none."""

    def __init__(self, hair: ParticleHair, modifier: bpy.types.ParticleSystemModifier) -> None:
        self._emitter, self._modifier = hair.emitter, modifier
        system = self._system = modifier.particle_system
        settings = self._settings = system.settings
        parents, children = len(system.particles), len(system.child_particles)
        if not hair.is_final:
            children = children * settings.display_percentage // 100
        first = parents if children and settings.child_type != "NONE" else 0
        self.numbers = range(first, parents + children)
        self.keys = (1 << (settings.render_step if hair.is_final else settings.display_step)) + 1
        if settings.kink == "SPIRAL":
            self.keys += settings.kink_extra_steps
        self.slot = max(settings.material - 1, 0)

    def positions(self) -> NDArray:
        """By strand and key, in the emitter's space."""
        place, emitter, keys = self._system.co_hair, self._emitter, range(self.keys)
        packed = bytearray()
        for start in range(0, len(self.numbers), _STRANDS_AT_ONCE):
            check_stop()
            some = self.numbers[start : start + _STRANDS_AT_ONCE]
            packed += _packed_vectors(
                [place(emitter, particle_no=n, step=key) for n in some for key in keys]
            )
        world = np.frombuffer(packed, np.float32).reshape(-1, self.keys, 3)
        for key in keys[1:]:  # Blender gives zeros past the end of a strand that is cut short.
            ended = ~world[:, key].any(axis=1)
            world[ended, key] = world[ended, key - 1]
        to_object = np.array(emitter.matrix_world.inverted_safe(), np.float32)
        return world @ to_object[:3, :3].T + to_object[:3, 3]

    def radii(self, positions: NDArray) -> NDArray:
        settings = self._settings
        steps = np.diff(positions, axis=1, prepend=positions[:, :1])
        travelled = np.linalg.norm(steps, axis=2).cumsum(axis=1)
        left = 1 - travelled / travelled[:, -1:].clip(1e-30)
        shape = settings.shape
        fullness = left ** (1 + shape if shape < 0 else 1 / max(1 - shape, 1e-6))
        widths = settings.tip_radius + fullness * (settings.root_radius - settings.tip_radius)
        if settings.use_close_tip:
            widths[:, -1] = 0
        return widths * (settings.radius_scale / 2)

    def _with_particles(self) -> Iterator[tuple[int, bpy.types.Particle]]:
        """A child needs some particle too, which Blender ignores."""
        parents = self._system.particles[:]
        return ((n, parents[min(n, len(parents) - 1)]) for n in self.numbers)

    def uvs(self, layer: int) -> NDArray:
        find, modifier = self._system.uv_on_emitter, self._modifier
        pairs = self._with_particles()
        return _table((find(modifier, p, particle_no=n, uv_no=layer) for n, p in pairs), 2)

    def colors(self, layer: int) -> NDArray:
        find, modifier = self._system.mcol_on_emitter, self._modifier
        pairs = self._with_particles()
        srgb = _table((find(modifier, p, particle_no=n, vcol_no=layer) for n, p in pairs), 3)
        return np.pad(decode_srgb(srgb), ((0, 0), (0, 1)), constant_values=1)


def _root_attributes(
    mesh: bpy.types.Mesh, systems: list[_Strands], roots: NDArray, wanted: Wanted
) -> Iterator[kiln.Attribute]:
    """Each strand has the emitter's value at its root."""

    def by_strand(name: str, role: kiln.Role, parts: list[NDArray]) -> kiln.Attribute:
        values = np.concatenate(parts)
        return kiln.Attribute(
            name=name, role=role, domain=kiln.Domain.FACE, components=values.shape[1], values=values
        )

    if kiln.Role.GENERATED in wanted.roles:
        scale, offset = texture_space(mesh)
        yield by_strand("", kiln.Role.GENERATED, [roots * scale + offset])
    for index, layer in enumerate(mesh.uv_layers):
        role = kiln.Role.DEFAULT_UV if layer.active_render else kiln.Role.NONE
        if name_of(layer) in wanted.names or role in wanted.roles:
            yield by_strand(name_of(layer), role, [strands.uvs(index) for strands in systems])
    for index, colors in enumerate(mesh.vertex_colors):
        if name_of(colors) in wanted.names:
            parts = [strands.colors(index) for strands in systems]
            yield by_strand(name_of(colors), kiln.Role.NONE, parts)


def read_particle_hair(hair: ParticleHair, wanted: Wanted, style: CurveStyle) -> kiln.Mesh:
    emitter = hair.emitter
    systems = [_Strands(hair, modifier) for modifier in hair_modifiers(emitter, hair.is_final)]
    systems = [strands for strands in systems if strands.numbers]
    if not systems or emitter.mode in {"EDIT", "PARTICLE_EDIT"}:
        return kiln.Mesh(name=name_of(emitter))
    positions = [strands.positions() for strands in systems]
    radii = [strands.radii(part) for strands, part in zip(systems, positions, strict=True)]
    counts = [len(strands.numbers) for strands in systems]
    keys = np.repeat([strands.keys for strands in systems], counts)
    roots = np.concatenate([part[:, 0] for part in positions])
    return kiln.Mesh(
        name=name_of(emitter),
        shape=style.shape,
        curve_pieces=style.pieces,
        positions=np.concatenate(positions, axis=None),
        radii=np.concatenate(radii, axis=None),
        curve_starts=keys.cumsum() - keys,
        face_slots=np.repeat([strands.slot for strands in systems], counts),
        attributes=list(_root_attributes(emitter.data, systems, roots, wanted)),
    )
