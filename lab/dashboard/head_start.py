"""Lets the server and the browser load their code at the same time, so that the first chart comes sooner."""

import gc
import threading
from pathlib import Path

import streamlit
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send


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
    """Names the charts' code in the page's headers. The browser would ask for it only on meeting a chart."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        scripts = Path(streamlit.__file__).parent.glob("static/static/js/PlotlyChart.*.js")
        self.link = ", ".join(f"<./static/js/{script.name}>; rel=modulepreload" for script in scripts)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_link(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Link"] = self.link
            await send(message)

        # The card table has no charts, and its visitors are often on phones.
        to_play = any(part in scope.get("query_string", b"") for part in (b"room=", b"tab=play"))
        await self.app(scope, receive, with_link if scope.get("path") == "/" and not to_play else send)
