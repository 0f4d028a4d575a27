"""The pytest session: fixtures, recordings and diagnosis. Programs in, results out."""
