"""The worker that stays between renders. It starts early, so that CUDA is ready at F12."""

import atexit
import ctypes
import sys
import threading
import typing
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import bpy

from . import binding as kiln
from .handlers import discard
from .package import ENGINE_ID, MODULE, library
from .preferences import device_request, tracing_request
from .sync.scene import SceneSync

IDLE_SECONDS = 60.0  # Then a worker ends, since its context keeps a laptop's GPU awake.
_TIMER_NAME = "Kiln's idle timer"
_image_module_loads: bool | None = None


class _IdleTimer:
    """Calls `end` on a thread of its own, once nothing has restarted it for a while."""

    def __init__(self, end: Callable[[], None]) -> None:
        self._end = end
        self._timer: threading.Timer | None = None

    def restart(self) -> None:
        self.cancel()
        timer = self._timer = threading.Timer(IDLE_SECONDS, self._end)
        timer.name, timer.daemon = _TIMER_NAME, True
        timer.start()

    def cancel(self) -> None:
        if timer := self._timer:
            timer.cancel()


class _Prober:
    """A worker without a GPU, for questions about images from those who have no session."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._session: kiln.Session | None = None
        self._idle = _IdleTimer(self.close)

    def can_read(self, image: kiln.Image) -> bool:
        with self._lock:
            self._session = self._session or kiln.Session(library(), "cpu")
            self._idle.restart()
            return not self._session.probe_image(image)

    def close(self) -> None:
        with self._lock:
            self._idle.cancel()
            if self._session:
                self._session.close()
            self._session = None


_prober = _Prober()


def reads_image_files(image: kiln.Image | None = None, session: kiln.Session | None = None) -> bool:
    """This image's file, or any. It takes a worker to find out, so pass one if there is one."""
    global _image_module_loads
    if image:
        return not session.probe_image(image) if session else _prober.can_read(image)
    if _image_module_loads is None:
        if session:
            _image_module_loads = not session.load_image_module()
        else:
            with kiln.Session(library(), "cpu") as probe:
                _image_module_loads = not probe.load_image_module()
    return _image_module_loads


class Run:
    """Lives as long as a depsgraph that Blender keeps from frame to frame, for Persistent Data."""

    outlasts_rest = True  # Its scene keeps an idle worker from ending.


@dataclass
class Loan:
    session: kiln.Session
    sync: SceneSync
    is_kept: bool  # The scene is as the run's last render left it.
    is_exported: bool = False  # Set by the borrower once the scene equals the depsgraph.


class Renderer:
    """Serves F12 and previews, which Blender runs in turn, and keeps the last images of each."""

    def __init__(self) -> None:
        self.stopping = False  # Tells the borrower to give up.
        self._lock = threading.Lock()
        self._choice: tuple[str, kiln.Tracing] | None = None
        self._session: kiln.Session | None = None
        self._syncs: dict[bool, SceneSync] = {}
        self._kept_for: weakref.ref[Run] | None = None  # The run whose scene F12's sync holds.
        self._idle = _IdleTimer(self._rest)
        self._clearing: threading.Thread | None = None

    def warm_up(self) -> None:
        with self._if_idle() as is_idle, suppress(OSError, kiln.KilnError):  # F12 will say why.
            if is_idle:
                self._start()
                self._idle.restart()

    @contextmanager
    def borrow(self, is_preview: bool, run: Run | None) -> Iterator[Loan]:
        """With a run, the scene stays on the device until that ends or another begins."""
        with self._lock:
            session = self._start()
            self._await_clearing()
            # Taken out, since after an exception it may be half updated.
            sync = self._syncs.pop(is_preview, None)
            is_kept = False
            if self._kept_for and not is_preview:
                is_kept = sync is not None and run is not None and self._kept_for() is run
                self._kept_for = None
                if sync and not is_kept:
                    sync.clear()
            sync = sync or SceneSync(library(), lambda it: reads_image_files(it, self._session))
            loan = Loan(session, sync, is_kept)
            try:
                yield loan
                if run and loan.is_exported:
                    self._kept_for = weakref.ref(run)
                    if not is_kept:  # Unlike a callback, this stays quiet once Python is exiting.
                        weakref.finalize(run, self._end_run_if_gone).atexit = False
                else:  # Meanwhile Blender frees its own copy of the scene, and saves the frame.
                    self._clearing = threading.Thread(target=sync.clear, name="Kiln's clearing")
                    self._clearing.start()
                self._syncs[is_preview] = sync
            finally:
                if is_preview or not self._kept_for:
                    self._release()
                self._idle.restart()
                if self.stopping:
                    self._close()

    def forget_images(self) -> None:
        self._end_run()
        with self._if_idle() as is_idle:
            if is_idle:
                self._syncs.clear()

    def stop(self) -> None:
        """Never waits: a render in progress sees the flag, and closes the worker as it leaves."""
        self.stopping = True
        with self._if_idle() as is_idle:
            if is_idle:
                self._close()

    @contextmanager
    def _if_idle(self) -> Iterator[bool]:
        is_idle = self._lock.acquire(blocking=False)
        try:
            yield is_idle
        finally:
            if is_idle:
                self._lock.release()

    def _await_clearing(self) -> None:
        if self._clearing:
            self._clearing.join()
        self._clearing = None

    def _end_run_if_gone(self) -> None:
        if (kept_for := self._kept_for) and kept_for() is None:
            self._end_run()

    def _end_run(self) -> None:
        """While the worker is busy, the next borrower does this."""
        with self._if_idle() as is_idle:
            if is_idle and self._kept_for:
                self._kept_for = None
                if sync := self._syncs.get(False):
                    sync.clear()
                self._release()
                self._idle.restart()

    def _rest(self) -> None:
        """Persistent Data asks for the scene to stay on the device."""
        if (kept_for := self._kept_for) and (run := kept_for()) and not run.outlasts_rest:
            self._end_run()
        with self._if_idle() as is_idle:
            if not is_idle:  # Not all who hold the lock start the timer again.
                self._idle.restart()
            elif self._session and not self._kept_for:
                self._session.close()
                self._session = None

    def _release(self) -> None:
        with suppress(kiln.KilnError):  # A worker that died has freed everything.
            if self._session:
                self._session.release()

    def _start(self) -> kiln.Session:
        choice = device, tracing = device_request(), tracing_request()
        if self._session and choice != self._choice:
            self._close()
        if self._session is None:
            self._session, self._choice = kiln.Session(library(), device, tracing=tracing), choice
        return self._session

    def _close(self) -> None:
        self._idle.cancel()
        self._await_clearing()
        if self._session:
            self._session.close()
        self._session = self._kept_for = None
        self._syncs.clear()


renderer = Renderer()


def _warm_up_if_chosen() -> None:
    """Someone who renders with another engine pays no GPU memory for having Kiln installed."""
    if any(scene.render.engine == ENGINE_ID for scene in bpy.data.scenes):
        renderer.warm_up()


@bpy.app.handlers.persistent
def _on_render_init(scene: bpy.types.Scene, *_: object) -> None:
    if scene.render.engine == ENGINE_ID:  # Blender evaluates the scene next, which takes a while.
        renderer.warm_up()


@bpy.app.handlers.persistent
def _on_load(*_: object) -> None:
    renderer.forget_images()
    _watch_engine_choice()
    _warm_up_if_chosen()


def _watch_engine_choice() -> None:
    """Loading a file ends the subscription."""
    bpy.msgbus.clear_by_owner(renderer)
    key = (bpy.types.RenderSettings, "engine")
    bpy.msgbus.subscribe_rna(key=key, owner=renderer, args=(), notify=_warm_up_if_chosen)


def _let_go_of_bpy() -> None:
    """The bpy 4 modules crash or hang at exit if they are still referred to. Waiting threads and
    the caches of `typing` reach them through the add-on's classes."""
    for thread in threading.enumerate():
        if isinstance(thread, threading.Timer) and thread.name == _TIMER_NAME:
            thread.cancel()
            thread.join()
    for clear in vars(typing)["_cleanups"]:
        clear()
    # Python empties only the modules that outlast its first sweep. Blender holds on to those of an
    # extension, and nothing does to those of the wheel.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(sys.modules[MODULE.partition(".")[0]]))


if not bpy.app.binary_path:
    atexit.register(_let_go_of_bpy)


def register() -> None:
    renderer.stopping = False
    bpy.app.handlers.render_init.append(_on_render_init)
    bpy.app.handlers.load_post.append(_on_load)
    _watch_engine_choice()


def unregister() -> None:
    bpy.msgbus.clear_by_owner(renderer)
    discard(bpy.app.handlers.load_post, _on_load)
    discard(bpy.app.handlers.render_init, _on_render_init)
    renderer.stop()
    _prober.close()
