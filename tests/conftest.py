"""Fixtures for the whole suite: the command line and a browser."""

import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

# The same examples on every run, and no deadline that a busy machine would miss.
settings.register_profile(
    "suite", deadline=None, derandomize=True, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("suite")


@pytest.fixture
def knocklab():
    """Run a command in this process. The result has `exit_code`, `stdout` and `stderr`."""
    from typer.testing import CliRunner

    from lab.cli import app

    def run(*arguments, input=None):
        return CliRunner().invoke(app, [str(each) for each in arguments], input=input, catch_exceptions=False)

    return run


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium: the system's, or else the one that `playwright install chromium` fetched.

    It lasts for one module, as Playwright's event loop would get in the way of other tests' asyncio.
    """
    from playwright.sync_api import Error, sync_playwright

    installed = [shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome")]
    with sync_playwright() as playwright:
        for path in [*filter(None, installed), None]:
            try:
                chromium = playwright.chromium.launch(executable_path=path)
            except Error as error:
                failure = str(error).splitlines()[0]
                continue
            yield chromium
            chromium.close()
            return
    reason = f"No Chromium; run `playwright install chromium` ({failure})"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture
def new_page(browser):
    """Open pages that share no storage, like two people's devices: `new_page(width=390)`."""
    contexts = []

    def open_page(width=1280, height=900, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": height}, **options))
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()
