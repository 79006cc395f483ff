"""The hidden cards and the kinds of the rivals, given a log."""
