import os
import resource
import subprocess
import zipfile

import pytest
from node import Node


@pytest.fixture(scope="session")
def extensions(addon, library, tmp_path_factory):
    root = tmp_path_factory.mktemp("extensions 1")
    with zipfile.ZipFile(addon) as archive:
        for entry in archive.infolist():  # As unzip does, but without the right to write.
            os.chmod(
                archive.extract(entry, root / "system/kiln"), entry.external_attr >> 16 & 0o555
            )
    folders = [path for path in root.rglob("*") if path.is_dir()]
    for folder in folders:
        folder.chmod(0o555)
    yield root
    for folder in folders:
        folder.chmod(0o755)


@pytest.fixture(scope="session")
def kiln_command(extensions):
    return extensions / "system/kiln/bin/kiln"


@pytest.fixture(scope="session")
def denoiser():
    return os.environ.get("KILN_TEST_DENOISER") or pytest.skip("KILN_TEST_DENOISER is not set")


@pytest.fixture
def kiln(kiln_command, tmp_path):
    def run(*arguments, disk_bytes=resource.RLIM_INFINITY):
        return subprocess.run(
            [kiln_command, *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            check=False,
            restore_signals=False,  # So that a write past the limit fails, as on a full disk.
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (disk_bytes, disk_bytes)),
        )

    return run


@pytest.fixture(scope="session")
def node(extensions, blender_program):
    return Node(extensions, blender_program.command)


@pytest.fixture(scope="session")
def shot(blender_program, tmp_path_factory):
    path = tmp_path_factory.mktemp("shots") / "it's a $(touch shot); é.blend"
    done = blender_program.run(os.path.join(os.path.dirname(__file__), "shot.py"), path)
    assert done.returncode == 0, done.stdout
    return path


@pytest.fixture(scope="session")
def whole_frame(node, shot, tmp_path_factory):
    """Frame 2 with every layer, from one render."""
    folder = tmp_path_factory.mktemp("whole")
    script = node.kiln / "farm/save_as_part.py"
    status, output = node.run("-b", shot, "-E", "KILN", "-P", script, "-o", folder / "#", "-f", 2)
    assert status == 0, output
    return folder / "2.exr"
