"""Four-card and Six-card Golf: scoring, the step, what a seat sees, and the strategies."""
