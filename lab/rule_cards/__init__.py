"""Rule cards: when to knock, in a few lines that a player can learn."""
