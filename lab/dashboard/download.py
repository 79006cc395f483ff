"""Offer a file that the page itself holds.

Streamlit's download button leaves the file on the server, where the reruns of any visitor can remove it
between the click and the browser's request.
"""

import base64
import html
import mimetypes

import streamlit as st

from lab.dashboard.guard import plain


def offer_download(label: str, contents: str, file_name: str, icon: str = "download") -> None:
    kind = mimetypes.guess_type(file_name)[0] or "application/octet-stream"
    link = f"data:{kind};base64,{base64.b64encode(contents.encode()).decode()}"
    st.markdown(
        f'<a download="{html.escape(file_name)}" href="{link}">:material/{icon}: {plain(label)}</a>',
        unsafe_allow_html=True,
        width="content",
    )
