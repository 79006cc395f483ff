"""The names of the computer that the server runs on, and whether a visitor is the person who runs it.

That person's saved games are theirs in any browser, so every doubt here is settled against the visitor.
"""

import ipaddress
import secrets
import socket
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

import psutil
import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send

LOOPBACK_NAMES = ["localhost", "127.0.0.1", "::1"]
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")
# A page's script can read headers but not the connection. No visitor can guess this name to forge it.
_CALLER = f"x-caller-{secrets.token_hex(16)}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@cache
def own_names(host: str) -> list[str]:
    """The names and addresses of this computer that lead to a server on `host`, as they were at its start."""
    if is_loopback(host):
        return [*LOOPBACK_NAMES, host]
    name = socket.gethostname()
    short = name.partition(".")[0]
    addresses = [
        each.address.partition("%")[0]
        for interface in psutil.net_if_addrs().values()
        for each in interface
        if each.family in (socket.AF_INET, socket.AF_INET6)
    ]
    return [*LOOPBACK_NAMES, host, name, short, f"{short}.local", socket.getfqdn(), *addresses]


class NoteCallers:
    """Notes the two ends of each connection that our own page made with no sign of a proxy."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket" and _looks_direct(Headers(scope=scope), scope["server"][1]):
            MutableHeaders(scope=scope)[_CALLER] = _ends(scope["client"], scope["server"])
        await self.app(scope, receive, send)


def _looks_direct(headers: Headers, port: int) -> bool:
    # Streamlit also lets in the pages of other local ports, which are other people's sites.
    scheme, _, host = headers.get("origin", "").partition("://")
    return (
        host == headers.get("host")
        and (host.endswith(f":{port}") or (scheme, port) in (("http", 80), ("https", 443)))
        and not any(name.startswith(_PROXY_HEADERS) for name in headers)
    )


def _ends(caller: tuple[str, int], server: tuple[str, int]) -> str:
    # A socket for both kinds of address writes 127.0.0.1 as ::ffff:127.0.0.1.
    return " ".join(f"{host.removeprefix('::ffff:')}:{port}" for host, port in (caller, server))


def is_own_user(headers: Mapping[str, str]) -> bool:
    """Whether these headers came straight from a browser that runs under the server's own account."""
    return _CALLER in headers and not _expects_proxy() and _is_own_browser(headers[_CALLER])


def _expects_proxy() -> bool:
    """Behind a tunnel that passes bytes as they come, a stranger can send any header."""
    allowed = st.get_option("server.allowedHosts")
    return not allowed or not set(allowed) <= set(own_names(st.get_option("server.address") or "0.0.0.0"))


def _is_own_browser(ends: str) -> bool:
    """A proxy on this computer also calls from here, but it listens for connections as well."""
    account = psutil.Process().username()
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            sockets = process.net_connections("tcp") if process.username() == account else []
            if any(each.raddr and _ends(each.laddr, each.raddr) == ends for each in sockets):
                return all(each.status != psutil.CONN_LISTEN for each in sockets)
    return False
