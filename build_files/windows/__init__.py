"""Builds and tests Kiln for Windows, on Linux."""
