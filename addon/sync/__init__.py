"""Turns Blender's evaluated data into a Kiln scene, and keeps that up to date."""
