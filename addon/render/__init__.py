"""The render engine: final renders, previews and the viewport."""

from .engine import register, unregister

__all__ = ["register", "unregister"]
