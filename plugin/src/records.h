#pragma once

// The fields of what passes between a host and a renderer.

#include "engine/scene/record.h"
#include "plugin/src/renderer.h"

namespace kiln::scene {

KILN_RECORD(plugin::Pass) {
  KILN_FIELD(name);
  KILN_FIELD(channels);
  KILN_FIELD(values);
}

KILN_RECORD(plugin::Picture) {
  KILN_FIELD(rect);
  KILN_FIELD(samples);
  KILN_FIELD(finished);
  KILN_FIELD(passes);
}

KILN_RECORD(plugin::Denoising) {
  KILN_FIELD(enabled);
  KILN_FIELD(library);
  KILN_FIELD(guides, plugin::Guides::AlbedoAndNormal);
  KILN_FIELD(prefilter, film::DenoisePrefilter::Accurate);
  KILN_FIELD(quality, film::DenoiseQuality::High);
  KILN_FIELD(start_sample);
  KILN_FIELD(use_gpu);
  KILN_FIELD(denoiser, plugin::DenoiserKind::Optix);
  KILN_FIELD(steers_sampling);
  KILN_FIELD(temporal);
  KILN_FIELD(follows);
  KILN_FIELD(sequence);
}

KILN_RECORD(RenderOptions) {
  KILN_FIELD(interactive);
  KILN_FIELD(divider);
  KILN_FIELD(sample_limit);
  KILN_FIELD(picture_interval);
  KILN_FIELD(denoising_guides);
  KILN_FIELD(motion_guide);
  KILN_FIELD(steers);
  KILN_FIELD(catcher_parts);
  KILN_FIELD(quarters);
  KILN_FIELD(time_kernels);
  KILN_FIELD(counts_rays);
  KILN_FIELD(interprets);
  KILN_FIELD(checkpoint_path);
  KILN_FIELD(checkpoint_seconds);
}

KILN_RECORD(plugin::Request) {
  KILN_FIELD(options);
  KILN_FIELD(denoising);
}

KILN_RECORD(plugin::DeviceReport) {
  KILN_FIELD(id);
  KILN_FIELD(name);
  KILN_FIELD(memory_bytes);
  KILN_FIELD(architecture);
  KILN_FIELD(usable);
  KILN_FIELD(kernels);
  KILN_FIELD(why_cpu);
}

KILN_RECORD(plugin::DetectedDevices) {
  KILN_FIELD(devices);
  KILN_FIELD(driver_version);
  KILN_FIELD(why_no_gpu);
}

KILN_RECORD(Progress) {
  KILN_FIELD(phase);
  KILN_FIELD(activity);
  KILN_FIELD(fraction);
  KILN_FIELD(sample);
  KILN_FIELD(sample_count);
  KILN_FIELD(tile);
  KILN_FIELD(tile_count);
  KILN_FIELD(seconds_left);
  KILN_FIELD(device_bytes);
  KILN_FIELD(waves);
}

KILN_RECORD(NamedTime) {
  KILN_FIELD(name);
  KILN_FIELD(seconds);
}

KILN_RECORD(RayTally) {
  KILN_FIELD(rays);
  KILN_FIELD(traversals);
  KILN_FIELD(any_hits);
}

KILN_RECORD(RenderStatistics) {
  KILN_FIELD(prepare_seconds);
  KILN_FIELD(render_seconds);
  KILN_FIELD(paths);
  KILN_FIELD(peak_device_bytes);
  KILN_FIELD(spilled_bytes);
  KILN_FIELD(device_rows);
  KILN_FIELD(hardware_tracing);
  KILN_FIELD(rays);
  KILN_FIELD(preparation);
  KILN_FIELD(kernels);
}

}  // namespace kiln::scene
