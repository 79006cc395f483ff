"""How each game is shown and explained at the card table: a module for a game, beside this one."""
