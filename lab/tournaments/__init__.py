"""Round-robin tournaments and duels, and the statistics of their results."""
