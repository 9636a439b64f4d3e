"""The recipe of docs/farms.md, on a Slurm of one node that only this machine can reach."""

import ipaddress
import os
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
from node import assert_same_channels, read_exr
from PIL import Image

PROGRAMS = ("munged", "slurmctld", "slurmd", "sbatch", "squeue", "sinfo")
CONFIGURATION = """
ClusterName=kiln
SlurmctldHost=localhost({address})
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
SlurmUser=root
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr={address} CPUs=2
PartitionName=render Nodes=localhost Default=YES State=UP
"""


def free_ports(address):
    with socket.create_server((address, 0)) as one, socket.create_server((address, 0)) as two:
        return one.getsockname()[1], two.getsockname()[1]


def wait_until(is_done, seconds):
    deadline = time.monotonic() + seconds
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture(scope="module")
def slurm():
    """The variables that lead to it."""
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        pytest.skip(f"Slurm is not installed: no {', '.join(missing)}")
    if os.geteuid() != 0:
        pytest.skip("slurmd runs jobs only as root")
    address = socket.gethostbyname(socket.gethostname())  # Where Slurm listens.
    if not ipaddress.ip_address(address).is_loopback:
        pytest.skip(f"other machines could reach Slurm at {address}")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        variables = {"SLURM_CONF": str(folder / "slurm.conf")}

        def serve(*command):
            server = stack.enter_context(subprocess.Popen(command, env=os.environ | variables))
            stack.callback(server.terminate)

        folder.chmod(0o755)
        (folder / "munge.key").touch(0o600)
        (folder / "munge.key").write_bytes(os.urandom(64))
        configuration = CONFIGURATION.format(
            folder=folder, address=address, ports=free_ports(address)
        )
        (folder / "slurm.conf").write_text(configuration)
        files = [f"--{kind}-file={folder}/munge.{kind}" for kind in ("key", "pid", "seed")]
        serve("munged", "--foreground", f"--socket={folder}/munge.socket", *files)
        wait_until((folder / "munge.socket").exists, 30)
        serve("slurmctld", "-D")
        serve("slurmd", "-D", "-N", "localhost")
        wait_until(lambda: ask(variables, "sinfo", "-h", "-o", "%t") == "idle", 60)
        yield variables


def ask(variables, *command):
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, check=False)
    return done.stdout.decode().strip() if done.returncode == 0 else None


@pytest.fixture
def submit(slurm, node, tmp_path):
    """Runs the recipe in an empty folder, and waits for its jobs. Returns their logs."""
    (blender := tmp_path / "run blender").write_text(
        f'#!/bin/sh\nexec {shlex.join(shlex.split(node.blender))} "$@"\n'
    )
    blender.chmod(0o755)
    (work := tmp_path / "work").mkdir()

    def run(*arguments, **variables):
        command = ["bash", node.kiln / "farm/slurm.sh", *map(str, arguments)]
        environment = node.environment(**slurm, BLENDER=str(blender), **variables)
        subprocess.run(
            [*command, f"--output={tmp_path}/%j.log"], env=environment, cwd=work, check=True
        )
        wait_until(lambda: ask(slurm, "squeue", "-h") == "", 300)
        return [path.read_text() for path in tmp_path.glob("*.log")]

    return run


def test_a_shot_is_split_by_frames(submit, shot, tmp_path):
    logs = submit("frames", shot, "02", 4, "my frames/###", FRAMES_PER_TASK="2")
    assert sorted(log.count("Saved:") for log in logs) == [1, 2], logs
    assert os.listdir(tmp_path / "work") == ["my frames"]
    paths = sorted((tmp_path / "work/my frames").iterdir())
    assert [path.name for path in paths] == ["002.png", "003.png", "004.png"]
    pixels = [np.asarray(Image.open(path)).astype(int) for path in paths]
    columns = [np.nonzero(p[..., 0] - p[..., 2] > 40)[1].mean() for p in pixels]
    assert columns[0] + 1 < columns[1] < columns[2] - 1  # The red ball rolls to the right.


def test_a_shot_is_denoised_once_its_frames_are_there(submit, shot, denoiser, tmp_path):
    logs = submit(
        "denoise", shot, 1, "03", "take #1", FRAMES_PER_TASK="2", DENOISER_LIBRARY=denoiser
    )
    assert len(logs) == 3, logs
    folder, names = tmp_path / "work/take #1", ["0001.exr", "0002.exr", "0003.exr"]
    assert sorted(os.listdir(folder)) == [*names, "noisy"], logs
    noisy, denoised = (read_exr(each / names[2])[0] for each in (folder / "noisy", folder))
    changed = {name for name in noisy if (noisy[name] != denoised[name]).any()}
    layers = ("Clay", "`touch layer`.001")
    assert changed == {f"{layer}.Combined.{each}" for layer in layers for each in "RGB"}


def test_a_still_is_split_by_samples(submit, shot, whole_frame, tmp_path):
    logs = submit("samples", shot, 2, 3, "still #1.exr")
    assert len(logs) == 4, logs
    assert os.listdir(tmp_path / "work") == ["still #1.exr"], logs
    channels, header = read_exr(tmp_path / "work/still #1.exr")
    assert_same_channels(channels, read_exr(whole_frame)[0])
    assert header["cycles.Clay.samples"] == "7"


def test_a_failed_part_leaves_no_still(submit, shot, tmp_path):
    logs = submit("samples", shot, 2, 1, "still.exr", KILN_DEVICE="abacus")
    assert ["abacus" in log for log in logs] == [True]
    assert not (tmp_path / "work/still.exr").exists()
