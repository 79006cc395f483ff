"""Users' own strategies: how they are declared, found in files, compiled, or run as plain Python."""
