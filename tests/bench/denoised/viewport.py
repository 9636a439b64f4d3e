#!/usr/bin/env python3
"""Orbits a .kiln scene in a viewport, and measures its pictures with and without their history.

It needs a GPU, and `bindings/python` on PYTHONPATH. docs/denoising.md explains the figures.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from measures import flicker, ghosting, relative_squared_error, write_strips

import kiln

SETTLING_FRAMES = 6  # The pixels' size settles, and the history fills.


def orbit(camera, degrees):
    """About the world's Z axis."""
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
    return replace(camera, to_world=tuple((turn @ np.reshape(camera.to_world, (3, 4))).ravel()))


def viewed(viewport, scene, cameras, denoising):
    """Each camera's first picture, and the median of their seconds."""
    pictures, seconds = [], []
    for camera in cameras:
        scene.set_camera(camera)
        last, start = viewport.poll(0).picture_restart, time.perf_counter()
        viewport.restart(scene, frame_seconds=10, denoising=denoising)
        while (state := viewport.poll(1)).picture_restart == last:
            assert not state.error, state.error
        seconds.append(time.perf_counter() - start)
        assert not [each for each in state.warnings if "denoise" in each.lower()], state.warnings
        pictures.append(state.picture.passes["Combined"][::-1, :, :3].copy())
    return np.array(pictures[SETTLING_FRAMES:]), np.median(seconds[SETTLING_FRAMES:])


def references_and_motion(session, scene, cameras, samples):
    settings, tiles = scene.settings(), []
    passes = '[{"name": "Motion", "type": "denoising_motion"}]'
    for seed in (101, 102):
        scene.set_settings(
            replace(settings, samples=samples, seed=seed, passes=passes, motion_blur=False)
        )
        for last, camera in zip(cameras[SETTLING_FRAMES - 1 :], cameras[SETTLING_FRAMES:]):  # noqa: B905
            steps = [*last.to_world, *camera.to_world, *camera.to_world]
            scene.set_camera(replace(camera, motion_transforms=steps))
            session.render(
                scene,
                picture_interval=-1,
                on_tile=lambda tile: tiles.append(np.dstack([*tile.passes.values()])[::-1]),
            )
    scene.set_settings(settings)
    both = np.reshape(tiles, (2, -1, *tiles[0].shape))
    return both[..., :3], both[0][..., [5, 4]] * (-1, 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--library", required=True, help="libkiln.so")
    parser.add_argument("--denoiser", default="", help="the folder of Open Image Denoise")
    parser.add_argument("--size", type=int, default=960, help="pixels across")
    parser.add_argument("--degrees", type=float, default=0.5, help="for each picture")
    parser.add_argument("--frames", type=int, default=6)
    parser.add_argument("--reference-samples", type=int, default=512)
    parser.add_argument("--picture", type=Path, default=Path("build/denoised/viewport.png"))
    args = parser.parse_args()
    library = kiln.Library(args.library)
    scene = kiln.Scene(library, args.scene)
    own = scene.settings()
    size = {"width": args.size, "height": args.size * own.height // own.width}
    scene.set_settings(replace(own, **size, border=kiln.Rect(), passes="", adaptive_threshold=0))
    cameras = [
        orbit(scene.camera(), i * args.degrees) for i in range(SETTLING_FRAMES + args.frames)
    ]
    with kiln.Session(library, "cuda") as session:
        samples = args.reference_samples // 2
        references, motion = references_and_motion(session, scene, cameras, samples)
    rows = [references.mean(axis=0)]
    alone = kiln.Denoising(library=args.denoiser, start_sample=1, use_gpu=True)
    alone = replace(alone, prefilter=kiln.Prefilter.FAST, quality=kiln.Quality.BALANCED)
    for name, denoising in {"Alone": alone, "Temporal": replace(alone, temporal=True)}.items():
        with kiln.Viewport(library, "cuda") as viewport:
            frames, seconds = viewed(viewport, scene, cameras, denoising)
        errors = list(map(relative_squared_error, frames, references.swapaxes(0, 1)))
        print(
            f"{name}: {1000 * seconds:.1f} ms, relative squared error {np.mean(errors):.3g},",
            f"flicker {flicker(frames, references, motion).mean():.3g},",
            f"ghosting {ghosting(frames, references).mean():.3g}",
        )
        rows.append(frames)
    args.picture.parent.mkdir(parents=True, exist_ok=True)
    write_strips(args.picture, [row[-2:] for row in rows])


if __name__ == "__main__":
    main()
