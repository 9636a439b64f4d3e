"""Smoke and fire from Mantaflow look as they do in Cycles."""

from pathlib import Path

import numpy as np

from judge import judge

SCRIPT = Path(__file__).resolve().with_name("smoke_cases.py")


def test_smoke_matches_cycles(one_blender, tmp_path):
    done = one_blender.run(SCRIPT, tmp_path)
    assert done.returncode == 0, done.stdout[-3000:]
    results = {path.stem: np.load(path) for path in tmp_path.glob("*.npz")}
    assert judge(results["fire"]["CYCLES"], results["from_the_cache"]["CYCLES"]).faults
    assert judge(results["coloured"]["CYCLES"], results["motion_blur"]["CYCLES"]).faults
    faults = {name: judge(both["CYCLES"], both["KILN"]).faults for name, both in results.items()}
    assert not any(faults.values()), faults
