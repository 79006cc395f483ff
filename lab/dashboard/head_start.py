"""Lets the server and the browser load their code at the same time, so that the first chart comes sooner."""

import gc
import threading
from pathlib import Path

import streamlit
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_FETCH = '<link rel="modulepreload" crossorigin href="{}">'
_RUN = '<script type="module" crossorigin src="{}"></script>'


def _load() -> None:
    # What is imported stays for good, so the collector would only hold up each visitor by walking it.
    gc.disable()
    try:
        import lab.dashboard.page
        import lab.dashboard.tournament

        lab.dashboard.tournament.rehearse()
    finally:
        gc.freeze()
        gc.enable()


loading = threading.Thread(target=_load, name="knocklab-loading", daemon=True)


def page() -> None:
    loading.join()  # Two threads that import the same packages can see them half made.
    from lab.dashboard.page import main

    main()


class PreloadCharts:
    """Names the charts' code in the page's HTML. The browser would ask for it only on meeting a chart."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self.scripts = list(Path(streamlit.__file__).parent.glob("static/static/js/PlotlyChart.*.js"))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Running that code holds the browser up, which is free while it has to wait for the server.
        tag = _RUN if loading.is_alive() else _FETCH
        tags = "".join(tag.format(f"./static/js/{script.name}") for script in self.scripts)

        async def with_tags(message: Message) -> None:
            if message["type"] == "http.response.start":
                del MutableHeaders(scope=message)["content-length"]
            elif "body" in message:
                message["body"] = message["body"].replace(b"</head>", f"{tags}</head>".encode())
            await send(message)

        # The card table has no charts, and its visitors are often on phones.
        to_play = any(part in scope.get("query_string", b"") for part in (b"room=", b"tab=play"))
        first_page = scope["type"] == "http" and scope["path"] == "/" and not to_play
        await self.app(scope, receive, with_tags if first_page else send)
