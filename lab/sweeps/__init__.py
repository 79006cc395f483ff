"""Tune a strategy's parameters on one set of deals, and confirm the winner on another."""
