"""The built-in strategies for Golf."""
