"""The linters and test suites that the Makefile runs."""
