"""Install Knock Lab in a clean, read-only environment outside the checkout, and use it.

uv run python .ci/check_install.py dist/knock_lab-*.whl
uv run python .ci/check_install.py "git+file://$PWD" --python 3.13
"""

import argparse
import contextlib
import json
import os
import shutil
import socket
import stat
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

PATIENCE = 600  # seconds, as a cold cache compiles
# Something on each tab that appears only once its work is done.
TABS = {"tournament": ".main-svg", "scores": ".main-svg", "play": ".play button"}


def install(source, python, environment):
    subprocess.run(["uv", "venv", "--quiet", "--python", python, environment], check=True)
    # Copies, as making hard links read-only would do the same to uv's cache.
    subprocess.run(
        ["uv", "pip", "install", "--quiet", "--link-mode=copy", "--python", environment, source], check=True
    )
    for path in [environment, *environment.rglob("*")]:
        if not path.is_symlink():
            path.chmod(path.stat().st_mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    return shutil.which("knocklab", path=environment / ("Scripts" if os.name == "nt" else "bin"))


def snapshot(folder):
    """Permissions do not stop root, so writes are looked for as well. Python's own bytecode is optional."""
    return {
        (path, path.stat().st_mtime_ns)
        for path in folder.rglob("*")
        if path.is_file() and path.suffix != ".pyc"
    }


def check_commands(knocklab, presets):
    def run(arguments):
        ran = subprocess.run([knocklab, *arguments.split(), "--json"], stdout=subprocess.PIPE, check=True)
        print(f"ran: knocklab {arguments}", flush=True)
        return json.loads(ran.stdout)

    for preset in presets:
        result = run(f"tournament {preset} random expert --rounds 2000 --seed 1")
        assert result["standings"][0]["strategy"] == "expert", result
    studies = run("studies")
    Path("study.json").write_text(json.dumps(studies[0]["record"]))
    assert run("replay study.json")["ending"] is None


def check_dashboard(knocklab):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen([knocklab, "app", "--port", str(port), "--no-browser"])
    try:
        wait_for(server, port)
        with sync_playwright() as playwright:
            system = next(
                filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
            )
            page = playwright.chromium.launch(executable_path=system).new_page()
            for tab, finished in TABS.items():
                page.goto(f"http://127.0.0.1:{port}/?tab={tab}")
                page.locator(finished).first.wait_for(timeout=PATIENCE * 1000)
                assert not page.locator(
                    "[data-testid=stException], [data-testid=stAlertContentError]"
                ).count()
                print(f"opened: the {tab} tab", flush=True)
    finally:
        server.kill()
        server.wait()


def wait_for(server, port):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        try:
            socket.create_connection(("127.0.0.1", port), timeout=1).close()
            return
        except OSError:
            time.sleep(0.2)
    raise SystemExit("The dashboard did not start.")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("source", help="a wheel or a git URL")
    parser.add_argument("--python", default=f"{sys.version_info.major}.{sys.version_info.minor}")
    parser.add_argument("--presets", nargs="+", default=["scat", "golf4", "golf6"])
    parser.add_argument("--cache", type=Path, help="compiled code to reuse; by default none")
    arguments = parser.parse_args()
    # A compiler of the killed server may still be storing Python's bytecode in the folder.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        folder = Path(name)
        knocklab = install(arguments.source, arguments.python, folder / "environment")
        before = snapshot(folder / "environment")
        os.environ.pop("PYTHONPATH", None)
        cache = (arguments.cache or folder / "cache").absolute()
        os.environ.update(KNOCKLAB_CACHE=str(cache), KNOCKLAB_GAMES=str(folder / "games.sqlite"))
        os.environ["KNOCKLAB_WARM_UP"] = "0"
        with contextlib.chdir(folder):
            check_commands(knocklab, arguments.presets)
            check_dashboard(knocklab)
        written = snapshot(folder / "environment") - before
        assert not written, f"Knock Lab wrote to its install folder: {written}"
    print(f"The install from {arguments.source} works.")


if __name__ == "__main__":
    main()
