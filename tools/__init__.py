"""Programs that make what Knock Lab ships. Run one from a clone, as `python -m tools.NAME`."""
