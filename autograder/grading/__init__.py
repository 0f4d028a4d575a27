"""Grading a class: from a download to a gradebook and its reports."""
