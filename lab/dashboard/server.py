"""Serve the dashboard with settings that keep it private."""

import errno
import re
import socket
import webbrowser
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import net_util
from streamlit.web.server.server_util import get_display_address, get_url
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from lab.dashboard import head_start
from lab.dashboard.own_computer import LOOPBACK_NAMES, NoteCallers, own_names
from sim.core.background import Pool
from sim.core.errors import InputError, quoted

USUAL_PORTS = range(8501, 8601)
_OTHER_NAME = (
    "Knock Lab does not answer to this name. Its host can add the name with "
    "`knocklab app --allow-host NAME`, or with --server.allowedHosts for `streamlit run`."
)
# .streamlit/config.toml holds the same for `streamlit run`.
OPTIONS = {
    "server.address": "127.0.0.1",
    "server.allowedHosts": LOOPBACK_NAMES,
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
    "theme.dark.primaryColor": "#18A06F",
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


def allowed_hosts(host: str, named: Sequence[str]) -> list[str]:
    """The names that browsers may reach the page by. Any other could be a stranger's, pointed at us."""
    return [*own_names(host), *map(_host_name, named)]


def _host_name(typed: str) -> str:
    """The host alone, as people also give a port or a whole link."""
    with suppress(ValueError):
        name = urlsplit(typed.strip() if "//" in typed else f"//{typed.strip()}").hostname or ""
        if re.fullmatch(r"[\w.:*-]+", name):
            return name.encode("idna").decode()
    raise InputError(f"--allow-host needs one host name, such as cards.example.org, not {quoted(typed)}.")


class RefuseOtherNames:
    """Streamlit refuses only the WebSocket, which leaves a page that loads for ever and does not say why."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refused = scope["type"] == "http" and not is_host_allowed(Headers(scope=scope).get("host"))
        await (PlainTextResponse(_OTHER_NAME, 403) if refused else self.app)(scope, receive, send)


MIDDLEWARE = [Middleware(RefuseOtherNames), Middleware(NoteCallers)]


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """What every way of starting the server does before its first visitor."""
    # Streamlit asks an outside service for its public address when a page of another origin connects.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]
    starting = Pool("starting")
    starting.submit(head_start.load)
    if not st.get_option("server.headless"):
        starting.submit(webbrowser.open, _url())
    yield


def _url() -> str:
    host = get_display_address(st.get_option("server.address") or "localhost")
    return get_url(f"[{host}]" if ":" in host else host)


def serve(
    host: str, port: int | None, named: Sequence[str], *, open_browser: bool, announce: Callable[[str], None]
) -> None:
    """Run until interrupted. `announce` gets the page's address once the server is starting."""

    @asynccontextmanager
    async def announced(app: st.App) -> AsyncIterator[None]:
        async with lifespan(app):
            announce(_url())
            yield

    chosen = {
        "server.allowedHosts": allowed_hosts(host, named),
        "server.address": host,
        "server.port": free_port(host, port),
        "server.headless": not open_browser,
        "logger.hideWelcomeMessage": True,
        "logger.level": "warning",
    }
    st.App(head_start.page, lifespan=announced, middleware=MIDDLEWARE).run(config=OPTIONS | chosen)
