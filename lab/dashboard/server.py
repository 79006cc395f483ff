"""Serve the dashboard with settings that keep it private."""

import errno
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import streamlit as st
from streamlit import net_util

from lab.dashboard.page import main
from lab.dashboard.tournament import rehearse
from sim.errors import InputError

USUAL_PORTS = range(8501, 8601)
# .streamlit/config.toml holds the same for `streamlit run`.
OPTIONS = {
    "server.address": "127.0.0.1",
    "server.showEmailPrompt": False,
    "server.fileWatcherType": "none",
    "server.maxUploadSize": 2,
    "browser.gatherUsageStats": False,
    "client.toolbarMode": "minimal",
    "client.showErrorDetails": "none",
    "client.showErrorLinks": False,
    "runner.magicEnabled": False,
    "runner.postScriptGC": False,  # a full collection after every click would hold up all visitors
    "theme.light.primaryColor": "#0B7A55",
    "theme.dark.primaryColor": "#159467",
}


def free_port(host: str, wanted: int | None) -> int:
    """The port asked for, or else the first free one of Streamlit's usual."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in USUAL_PORTS if wanted is None else [wanted]:
        try:
            socket.create_server((host, port), family=family).close()
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(
                    f"Cannot listen on {host!r}, which is not an address of this computer. "
                    "Leave --host out, or give 0.0.0.0 to let other computers in."
                ) from error
        else:
            return port
    taken = "The usual ports are all" if wanted is None else f"Port {wanted} is"
    raise InputError(f"{taken} in use or not allowed. Choose another with --port.")


def serve(host: str, port: int | None, *, open_browser: bool, announce: Callable[[str], None]) -> None:
    """Run until interrupted. `announce` gets the page's address once the server is starting."""
    port = free_port(host, port)
    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url = f"http://{shown}:{port}"
    # Streamlit asks an outside service for its public address when a page of another origin connects.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    rehearse()

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        announce(url)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        yield

    address = {"server.address": host, "server.port": port}
    quiet = {"server.headless": True, "logger.hideWelcomeMessage": True, "logger.level": "warning"}
    st.App(main, lifespan=lifespan).run(config=OPTIONS | address | quiet)
