"""Race scenes with the size and habits of paid work, where preparing is much of a frame."""
