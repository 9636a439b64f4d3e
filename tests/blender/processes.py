"""Finds this Blender's workers, and does them harm, on Linux and on Windows."""

import contextlib
import ctypes
import os
import signal
import sys
from ctypes import wintypes
from pathlib import Path

ON_WINDOWS = sys.platform == "win32"


class ProcessEntry(ctypes.Structure):
    _fields_ = (
        *((name, wintypes.DWORD) for name in ("size", "usage", "id")),
        ("heap", ctypes.c_size_t),
        *((name, wintypes.DWORD) for name in ("module", "threads", "parent", "priority", "flags")),
        ("name", ctypes.c_wchar * 260),
    )


def processes_of_windows():
    kernel, entry = ctypes.windll.kernel32, ProcessEntry(size=ctypes.sizeof(ProcessEntry))
    snapshot = kernel.CreateToolhelp32Snapshot(2, 0)
    found = kernel.Process32FirstW(snapshot, ctypes.byref(entry))
    while found:
        yield entry.id, entry.name.removesuffix(".exe"), entry.parent
        found = kernel.Process32NextW(snapshot, ctypes.byref(entry))
    kernel.CloseHandle(snapshot)


def processes_of_linux():
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            pid, name, state, parent = stat.read_text().split()[:4]
            if name.endswith(")") and parent.isdecimal() and state != "Z":
                yield int(pid), name[1:-1], int(parent)


def workers():
    """The ids of this Blender's worker processes."""
    running = processes_of_windows() if ON_WINDOWS else processes_of_linux()
    return [pid for pid, name, parent in running if (name, parent) == ("kiln", os.getpid())]


def resident_megabytes(processes=None):
    """On Linux, their sum; by default that of this Blender and its workers."""
    processes = (os.getpid(), *workers()) if processes is None else processes
    pages = (Path(f"/proc/{pid}/statm").read_text().split()[1] for pid in processes)
    return sum(map(int, pages)) * os.sysconf("SC_PAGESIZE") / 2**20


def kill(pid):
    os.kill(pid, signal.SIGTERM if ON_WINDOWS else signal.SIGKILL)


def freeze(pid):
    if ON_WINDOWS:
        may_suspend = 0x800
        ctypes.windll.ntdll.NtSuspendProcess(
            ctypes.windll.kernel32.OpenProcess(may_suspend, 0, pid)
        )
    else:
        os.kill(pid, signal.SIGSTOP)
