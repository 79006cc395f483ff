"""The trained player: a small network over features of the view, and the files that hold it."""
