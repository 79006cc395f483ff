"""Players: built-in strategies, the expert and users' code, all behind one contract."""
