"""Measures the engine: its rates, and the vector widths of its loops."""
