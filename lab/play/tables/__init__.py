"""Matches, rooms, studies, drills and loaded records, each a kind of `Table`."""
