"""The lockstep machinery that all games share."""
