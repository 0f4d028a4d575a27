"""Two values in, a verdict with its explanation out. Nothing here has side effects."""
