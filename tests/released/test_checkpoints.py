"""Stored checkpoints go on opening. When the film or the fingerprint changes, the version rises."""

import shutil
from pathlib import Path

import numpy as np

import kiln

HERE = Path(__file__).resolve().parent


def sky(library):
    """Only the world of the released scene shows, which has no noise."""
    scene = kiln.Scene(library, HERE / "0.1/scene.kiln")
    border = kiln.Rect(0, 0, 8, 4)
    settings = kiln.Settings(width=128, height=128, border=border, adaptive_threshold=0.1)
    scene.set_settings(settings)
    return scene


def test_version_1_is_resumed(library, tmp_path):
    checkpoint = kiln.Checkpoint(shutil.copy(HERE / "version_1.checkpoint", tmp_path))
    pictures = []

    def keep(tile):
        pictures.append(tile.passes["Combined"].copy())

    with kiln.Session(library) as session:
        assert session.render(sky(library), on_tile=keep, checkpoint=checkpoint).paths == 0
    np.testing.assert_allclose(pictures, np.broadcast_to([0.1, 0.2, 0.4, 1], (1, 4, 8, 4)), 1e-5)
