"""Start the dashboard on loopback, for browser tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

# Milliseconds: long enough for a first compile on a busy machine.
PATIENCE = 300_000


def unused_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """`knocklab app` in a process of its own, with its saved games and its log in `folder`.

    `checkout` is another folder to take the code from.
    """

    def __init__(self, folder, *arguments, environment=None, checkout=None):
        self.checkout, self.port = checkout, unused_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "server.log"
        self.command = [
            sys.executable,
            "-m",
            "lab.cli",
            "app",
            "--port",
            str(self.port),
            *map(str, arguments),
        ]
        own = {"KNOCKLAB_GAMES": str(folder / "games.sqlite"), "KNOCKLAB_WARM_UP": "0"}
        self.environment = os.environ | own | (environment or {})

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command, env=self.environment, cwd=self.checkout, stdout=log, stderr=log
            )
        deadline = time.monotonic() + 300
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                socket.create_connection(("127.0.0.1", self.port), timeout=1).close()
                return
            except OSError:
                time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The dashboard did not start:\n{self.log.read_text()}")

    def kill(self):
        """End it with no chance to tidy up. `start` brings it back on the same port."""
        self.process.kill()
        self.process.wait()


@contextmanager
def running(folder, *arguments, **setting):
    server = Server(folder, *arguments, **setting)
    server.start()
    try:
        yield server
    finally:
        server.kill()
