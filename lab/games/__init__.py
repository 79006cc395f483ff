"""All that `lab` knows of one game, in a folder for each family. `lab.per_game` finds their modules."""
