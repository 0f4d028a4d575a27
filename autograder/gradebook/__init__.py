"""Stored results + points + late policy + what staff entered → grades."""
