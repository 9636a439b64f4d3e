"""Gets the two engines' renders of .blend files, several files for each start of Blender."""

import hashlib
import json
import os
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from launcher import Blender

RENDER_FILES = Path(__file__).resolve().with_name("render_files.py")
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "kiln-versus"


@dataclass(frozen=True)
class Render:
    pixels: np.ndarray  # Two seeds: (2, height, width, 4).
    seconds: np.ndarray
    warnings: list[str]  # Kiln's.

    @staticmethod
    def load(path: Path) -> "Render":
        with np.load(path) as stored:
            return Render(stored["pixels"], stored["seconds"], stored["warnings"].tolist())


Outcome = Render | str  # A string says why there is no render.


@dataclass(frozen=True)
class Comparison:
    blender: Blender
    size: int = 128
    samples: int = 64
    gpu: bool = False
    timeout: float = 900  # Seconds for one engine on one file.
    verbose: bool = False
    threshold: float = 0  # Of adaptive sampling.
    cache: Path = CACHE

    def candidates(
        self,
        blends: list[Path],
        engine: str = "KILN",
        tweak: str = "",
        seeds: Sequence[int] = (3, 4),
    ) -> list[Outcome]:
        return self._render(blends, {"engine": engine, "seeds": seeds, "tweak": tweak})

    def fresh_references(self, blends: list[Path]) -> list[Outcome]:
        return self._render(blends, {"engine": "CYCLES", "seeds": [1, 2], "tweak": ""})

    def references(self, blends: list[Path]) -> list[Outcome]:
        """Cycles' renders, kept in the cache under the bytes of each file."""
        settings = repr(
            (self.blender.version, self.size, self.samples, self.gpu, self.threshold)
        ).encode()
        settings += RENDER_FILES.read_bytes()
        stored = {
            blend: self.cache / f"{hashlib.sha256(blend.read_bytes() + settings).hexdigest()}.npz"
            for blend in blends
        }
        missing = [blend for blend in blends if not stored[blend].exists()]
        fresh = dict(zip(missing, self.fresh_references(missing), strict=True))
        self.cache.mkdir(parents=True, exist_ok=True)
        for blend, render in fresh.items():
            if isinstance(render, Render):
                with tempfile.NamedTemporaryFile(dir=self.cache, delete=False) as partial:
                    np.savez(partial, **asdict(render))
                os.replace(partial.name, stored[blend])
        return [fresh.get(blend) or Render.load(stored[blend]) for blend in blends]

    def _render(self, blends: list[Path], job: dict) -> list[Outcome]:
        """A file that fails ends its Blender; the next start goes on after it."""
        job = job | {
            "size": self.size,
            "samples": self.samples,
            "gpu": self.gpu,
            "threshold": self.threshold,
        }
        outcomes: list[Outcome] = []
        with tempfile.TemporaryDirectory() as folder:
            files = [(str(blend), f"{folder}/{i}.npz") for i, blend in enumerate(blends)]
            while remaining := files[len(outcomes) :]:
                failure = self._run(job | {"files": remaining})
                finished = [Path(out) for _, out in remaining if Path(out).exists()]
                outcomes += [Render.load(out) for out in finished]
                if len(finished) < len(remaining):
                    outcomes.append(failure or "no result")
                elif failure:  # A crash on quit.
                    outcomes[-1] = failure
        return outcomes

    def _run(self, job: dict) -> str:
        timeout = self.timeout * len(job["files"])
        device = "cuda" if self.gpu else "cpu"
        try:
            done = self.blender.run(
                RENDER_FILES, json.dumps(job), timeout=timeout, KILN_DEVICE=device
            )
        except subprocess.TimeoutExpired:
            return f"no result in {timeout:.0f} s"
        if self.verbose:
            print(done.stdout, flush=True)
        if not done.returncode:
            return ""
        lines = done.stdout.strip().splitlines() or [""]
        cause = next((line for line in reversed(lines) if "Error" in line), lines[-1])
        return f"exit {done.returncode}: {cause[:200]}"
