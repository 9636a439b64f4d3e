"""For benchmarks that run inside Blender."""

import bpy


def use_cuda(scene):
    preferences = bpy.context.preferences.addons["cycles"].preferences
    preferences.compute_device_type = "CUDA"
    preferences.refresh_devices()
    for device in preferences.devices:
        device.use = device.type == "CUDA"
    if not any(device.use for device in preferences.devices):
        raise RuntimeError("Cycles finds no CUDA device")
    scene.cycles.device = "GPU"
