"""The built-in strategies for Scat."""
