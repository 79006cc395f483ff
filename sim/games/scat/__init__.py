"""Scat: scoring, the step, what a seat sees, and the strategies."""
