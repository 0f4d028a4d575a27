"""Evidence that an assignment's checks are fair and sharp, and that its release gives nothing away."""
