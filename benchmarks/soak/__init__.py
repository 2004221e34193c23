"""A seeded soak of the language server. Run `python -m benchmarks.soak --help` in the repository's root."""
