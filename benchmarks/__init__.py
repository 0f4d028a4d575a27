"""Speed beside the peers (`python -m benchmarks`), and over the course (`benchmarks.wide`)."""
