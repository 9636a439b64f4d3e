"""Derives the engine's records and the Python bindings' declarations from kiln.h."""
