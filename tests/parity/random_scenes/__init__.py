"""Seeded random scenes that cross Kiln's features, and the search for those that differ."""
