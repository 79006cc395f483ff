"""Runs kept on disk: stored tournaments, their rows, experiments and reports."""
