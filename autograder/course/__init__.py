"""The course on disk: assignments, stubs and data sets."""
