"""Matches, reviews, studies, drills and rooms for the Play tab, with no Streamlit."""
