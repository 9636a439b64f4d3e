"""Bakes. Blender asks for one object and one image at a time, and the scene stays between them."""

from contextlib import suppress
from dataclasses import dataclass, field

import bpy

from .. import binding as kiln
from ..runtime import Loan, Run
from ..sync import settings
from ..sync.camera import final_camera
from ..sync.denoising import bake_denoising
from ..sync.names import name_of
from ..sync.scene import check_cycles_settings
from ..sync.timeline import begin, interlude
from ..sync.unsupported import Baked, bake_differences
from .bake_image import BakeImage
from .export import handing_over
from .job import Job, Stopped

_TYPES = {"AO": kiln.BakeType.AMBIENT_OCCLUSION, "EMIT": kiln.BakeType.EMISSION}
# The bits of Blender's pass_filter.
_CONTRIBUTIONS = {
    1 << 1: kiln.Contribution.EMISSION,
    1 << 2: kiln.Contribution.DIFFUSE,
    1 << 3: kiln.Contribution.GLOSSY,
    1 << 4: kiln.Contribution.TRANSMISSION,
    1 << 6: kiln.Contribution.DIRECT,
    1 << 7: kiln.Contribution.INDIRECT,
    1 << 8: kiln.Contribution.COLOR,
}
_DENOISED = {kiln.BakeType.COMBINED, kiln.BakeType.SHADOW}


@dataclass(eq=False)
class _Baking(Run):
    """Blender does not say when a script's last bake is over, so this run ends with the worker."""

    outlasts_rest = False
    # Python has one object for each ID, so no later evaluation's scene can be this one.
    exported: bpy.types.Scene | None = None
    warned: dict[str, None] = field(default_factory=dict)


_baking = _Baking()


@bpy.app.handlers.persistent
def end(*_: object) -> None:
    global _baking
    _baking = _Baking()


class BakeJob(Job):
    """One object's share of one image."""

    def __init__(
        self,
        engine: bpy.types.RenderEngine,
        depsgraph: bpy.types.Depsgraph,
        obj: bpy.types.Object,
        request: tuple[str, int],
        image: BakeImage,
    ) -> None:
        super().__init__(engine, depsgraph)
        kind, pass_filter = request
        self._object, self._image = obj, image
        self._bake = kiln.Bake(
            type=_TYPES.get(kind) or kiln.BakeType[kind],
            contributions=sum(flag for bit, flag in _CONTRIBUTIONS.items() if pass_filter & bit),
        )

    def bake(self) -> None:
        self.run(_baking)

    def _work(self, loan: Loan) -> None:
        scene, bake, image = self._depsgraph.scene_eval, self._bake, self._image
        self._export(loan)
        bake.object = loan.sync.id_of(self._object)
        if not bake.object:
            return self._warn(
                f'Object "{name_of(self._object)}" is hidden from all rays or culled.'
            )
        begin("Reading the texels")
        to_attribute = scene.render.bake.target == "VERTEX_COLORS"
        image.read_texels(bake, to_attribute, self._check)
        if not image.height:
            return None
        bake.from_camera = bool(scene.camera) and scene.render.bake.view_from == "ACTIVE_CAMERA"
        self._set_view(loan, image.width, image.height)
        # The texels of an attribute have no neighbours.
        is_denoised = bake.type in _DENOISED and not to_attribute and bake.seeds is None
        loan.sync.scene.set_bake(bake)
        self._bake = bake = kiln.Bake()  # The worker has its own copy of the texels.
        with suppress(Stopped):
            self._render(loan, bake_denoising(self._depsgraph) if is_denoised else None)
        loan.sync.scene.set_bake(bake)  # After an error, the scene is dropped or kept as evidence.
        return None

    def _export(self, loan: Loan) -> None:
        depsgraph, sync = self._depsgraph, loan.sync
        check_cycles_settings(depsgraph.scene_eval)
        if not loan.is_kept or _baking.exported is not depsgraph.scene_eval:
            _baking.exported, _baking.warned = None, {}
            self._set_view(loan, self._image.width, self._image.height)
            sync.keep_for_motion(False)
            sync.compare_meshes(not depsgraph.scene_eval.render.bake.use_selected_to_active)
            with handing_over(sync, loan.session, self._check), sync.for_bake(self._bake.type):
                (sync.export_again if loan.is_kept else sync.export)(depsgraph)
            _baking.exported = depsgraph.scene_eval
        self._warnings = _baking.warned  # Each is given once, for all images and source objects.
        self._after_export(loan)
        baked = Baked(
            self._bake.type, depsgraph.scene_eval.cycles.samples, sync.needs_uv(self._object)
        )
        self._warn(*bake_differences(baked))

    def _set_view(self, loan: Loan, width: int, height: int) -> None:
        scene = self._depsgraph.scene_eval
        size = scene.render.resolution_x, scene.render.resolution_y
        source = scene.camera
        camera = final_camera(self._engine, source, scene.render, size) if source else kiln.Camera()
        loan.sync.set_view(camera, settings.bake_settings(self._depsgraph, width, height), None)

    def _render(self, loan: Loan, denoising: kiln.Denoising | None) -> None:
        def on_tile(tile: kiln.Tile) -> None:
            with interlude("Delivering pixels"):
                self._image.write(tile)

        def on_progress(progress: kiln.Progress) -> None:
            self._check()
            begin(f"Worker: {progress.activity}")
            self._engine.update_progress(progress.fraction)

        begin("Handing over to the worker")
        loan.session.render(
            loan.sync.scene,
            on_tile=on_tile,
            on_progress=on_progress,
            on_warning=self._warn,
            denoising=denoising,
        )
