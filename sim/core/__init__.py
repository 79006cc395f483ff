"""Cards, moves, errors and folders: what every other layer is written in."""
