"""The dashboard, for `streamlit run app.py`. `knocklab app` serves the same page."""

from lab.dashboard.page import main

main()
