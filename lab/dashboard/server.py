"""Serve the dashboard with settings that keep it private."""

import errno
import ipaddress
import re
import socket
import threading
import webbrowser
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

import streamlit as st
from starlette.middleware import Middleware
from streamlit import net_util

from lab.dashboard import head_start
from sim.core.errors import InputError, quoted

USUAL_PORTS = range(8501, 8601)
LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"]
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


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def allowed_hosts(host: str, named: Sequence[str]) -> list[str]:
    """The names that browsers may reach the page by. Any other could be a stranger's, pointed at us."""
    if not named and not is_loopback(host):
        return ["*"]
    return [*LOOPBACK_NAMES, host, *map(_host_name, named)]


def _host_name(typed: str) -> str:
    """The host alone, as people also give a port or a whole link."""
    with suppress(ValueError):
        name = urlsplit(typed.strip() if "//" in typed else f"//{typed.strip()}").hostname or ""
        if re.fullmatch(r"[\w.:*-]+", name):
            return name.encode("idna").decode()
    raise InputError(f"--allow-host needs one host name, such as cards.example.org, not {quoted(typed)}.")


def serve(
    host: str, port: int | None, named: Sequence[str], *, open_browser: bool, announce: Callable[[str], None]
) -> None:
    """Run until interrupted. `announce` gets the page's address once the server is starting."""
    allowed = allowed_hosts(host, named)
    port = free_port(host, port)
    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url = f"http://{shown}:{port}"
    # Streamlit asks an outside service for its public address when a page of another origin connects.
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]

    @asynccontextmanager
    async def lifespan(_: st.App) -> AsyncIterator[None]:
        head_start.loading.start()
        announce(url)
        if open_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        yield

    address = {"server.address": host, "server.port": port, "server.allowedHosts": allowed}
    quiet = {"server.headless": True, "logger.hideWelcomeMessage": True, "logger.level": "warning"}
    st.App(head_start.page, lifespan=lifespan, middleware=[Middleware(head_start.PreloadCharts)]).run(
        config=OPTIONS | address | quiet
    )
