"""F12, command-line renders and previews."""

import time
from concurrent.futures import ThreadPoolExecutor

import bpy

from .. import binding as kiln
from .. import jobs
from ..runtime import Loan
from ..sync.denoising import final_denoising
from ..sync.names import name_of
from ..sync.timeline import begin, interlude
from . import animation
from .cryptomatte import stamp_cryptomattes
from .export import export_early, set_active_view
from .job import Job
from .result_writer import ResultWriter
from .stamps import stamp_samples, stamp_times, wants_digest

PICTURE_SECONDS = 1.0
PREVIEW_PICTURE_SECONDS = 0.2


class FinalRender(Job):
    """One view layer of one frame."""

    _samples = 0  # Of the tile that took the most.

    def _work(self, loan: Loan) -> None:
        engine, depsgraph, session, sync = self._engine, self._depsgraph, loan.session, loan.sync
        start = time.perf_counter()
        self._status.show("Exporting the scene")
        set_active_view(engine, depsgraph, sync)  # The worker needs the colour settings early.
        export_early(engine, depsgraph, sync, session, self._check, loan.is_kept)
        self._after_export(loan)
        rendering, digest = self._render_views(loan)
        stamp_samples(engine.get_result(), depsgraph, sync.scene, self._samples, digest)
        stamp_times(engine.get_result(), depsgraph, time.perf_counter() - start, rendering)
        stamp_cryptomattes(engine.get_result(), depsgraph, session.library)
        self._status.show(f"Finished on {self._status.device}", at_once=True)
        begin("Freeing the scene")

    def _render_views(self, loan: Loan) -> tuple[float, int | None]:
        """Returns the seconds of sampling, and the scene's digest if the picture needs it."""
        engine, depsgraph, scene = self._engine, self._depsgraph, loan.sync.scene
        views = [view.name for view in engine.get_result().views]
        seconds, early_digest, is_stamped = 0.0, None, wants_digest(depsgraph)
        with ThreadPoolExecutor(1) as pool:
            for view in views:
                engine.active_view_set(view)
                border = set_active_view(engine, depsgraph, loan.sync)
                writer = ResultWriter(engine, self._layer_name(), view, border)
                saved = None if engine.is_preview else jobs.checkpoint(depsgraph, view, scene)
                # The digest reads every mesh and image file, so it runs while the worker does, once
                # the scene is final. It cannot be stopped, and in a window Esc must not wait.
                if is_stamped and bpy.app.background and view == views[-1]:
                    early_digest = pool.submit(scene.digest)
                seconds += self._render_view(loan, saved, writer).render_seconds
            begin("Stamps")
        if early_digest:
            return seconds, early_digest.result()
        return seconds, scene.digest() if is_stamped else None

    def _render_view(
        self, loan: Loan, checkpoint: kiln.Checkpoint | None, writer: ResultWriter
    ) -> kiln.Statistics:
        def on_tile(tile: kiln.Tile) -> None:
            self._samples = max(self._samples, tile.samples)
            with interlude("Delivering pixels"):
                writer.write(tile)

        def on_progress(progress: kiln.Progress) -> None:
            self._check()
            begin(f"Worker: {progress.activity}")
            self._status.show_progress(progress)
            if bpy.app.background:  # In a window the first, unfinished tile does it.
                writer.reserve()

        interval = PREVIEW_PICTURE_SECONDS if self._engine.is_preview else PICTURE_SECONDS
        begin("Handing over to the worker")
        try:
            return loan.session.render(
                loan.sync.scene,
                on_tile=on_tile,
                on_progress=on_progress,
                on_warning=self._warn,
                picture_interval=-1 if bpy.app.background else interval,
                denoising=self._denoising(),
                checkpoint=checkpoint,
            )
        finally:
            writer.close()

    def _denoising(self) -> kiln.Denoising | None:
        engine, depsgraph = self._engine, self._depsgraph
        item, scene = final_denoising(depsgraph, engine.is_animation), depsgraph.scene_eval
        if item and engine.is_preview:  # A farm's variables are not meant for icons.
            item.steers_sampling = item.temporal = False
        if item and item.temporal:
            names = name_of(scene), name_of(depsgraph.view_layer), engine.active_view_get()
            item.sequence, camera = repr(names), engine.camera_override or scene.camera
            item.follows = animation.follows(item.sequence, scene.frame_current, camera)
        return item

    def _layer_name(self) -> str:
        try:
            return self._depsgraph.view_layer.name
        except UnicodeDecodeError:  # Python cannot pass it back, but no name means every layer.
            if len(self._engine.get_result().layers) > 1:
                raise
            return ""
