"""Matches, studies and rooms for the Play tab, with no Streamlit.

A `Visit` answers one page. It finds its `Table` in the `Club`, which keeps tables in the `Store`.
Every card that goes to a browser passes through `board`. What differs between games is in `games`.
"""
