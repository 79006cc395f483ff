"""Ways to play: a round or a match a move at a time, a block from numpy, a schedule in bulk."""
