"""Evidence that an assignment's checks are fair and sharp, and its release leaks nothing."""
