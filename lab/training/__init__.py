"""Learns to play by playing: `train` makes a policy by self-play, and `exploit` one against a fixed rival."""
