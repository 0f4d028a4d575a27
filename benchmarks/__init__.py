"""Speed beside the peers, and over the course. `docs/speed.md` has the commands."""
