"""What a game is, the registry, and a folder for each game."""
