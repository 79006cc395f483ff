"""The dashboard, for `streamlit run app.py`. `knocklab app` serves the same page."""

import streamlit as st

from lab.dashboard import head_start, server

if __name__ == "__main__":
    head_start.page()
else:
    # Streamlit finds this assignment and imports the file, so the guards stand before any visitor comes.
    app = st.App(head_start.page, lifespan=server.lifespan, middleware=server.MIDDLEWARE)
