"""Gets the compilers, Blenders and Python tools that a build or a test needs."""
