"""The Streamlit dashboard: `page` lays it out, and each tab is a module with `render(settings)`."""
