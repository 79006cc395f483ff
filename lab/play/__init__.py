"""Matches, reviews, studies, drills and rooms for the Play tab, with no Streamlit.

A `Visit` answers one page. It finds its `Table` in the `Club`, which keeps tables in the `Store`.
Its `Coach` adds hints and reviews, for which the advisor works in the `Background`.
Every card that goes to a browser passes through `board`. What differs between games is in `games`.
"""
