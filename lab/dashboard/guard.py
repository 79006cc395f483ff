"""Keep tracebacks, and markup in other people's words, off the page."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from sim.core.errors import InputError

log = logging.getLogger("knocklab")


def plain(text: object) -> str:
    """Text that Streamlit's Markdown shows as it is, but for a terminal's `quotes`."""
    text = re.sub(r"`([^`]+)`", r"“\1”", str(text))
    # A word joiner after each colon also stops emoji codes, icons and links, which survive a backslash.
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text).replace(":", ":\u2060")


def show_failure(what: str, error: BaseException) -> None:
    """Tell the visitor of a failure. Only the message of bad input is meant for them."""
    if isinstance(error, InputError):
        st.warning(plain(error))
    else:
        st.error(f"Something went wrong in {what}. Please try again; the server's log has the details.")


@contextmanager
def guard(what: str) -> Iterator[None]:
    """Turn a failure into a message, and let the rest of the page go on.

    A fragment reruns without its callers, so decorate it with this too, below `st.fragment`.
    """
    try:
        yield
    except Exception as error:
        if not isinstance(error, InputError):
            log.exception("Failure in %s", what)
        show_failure(what, error)
