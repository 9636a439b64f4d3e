"""The benchmark scenes, one in each module. Each stresses one part of a path tracer."""
