"""Folders, zips and LMS downloads → submissions → programs."""
