"""Reading a page that `AppTest` has run."""

import re

from playwright.sync_api import TimeoutError as PlaywrightTimeout


def settle(app):
    """Let the background jobs finish, each of which may start another."""
    for _ in range(12):
        jobs = app.session_state["jobs"].values() if "jobs" in app.session_state else ()
        running = [job for job in jobs if not job.done.is_set()]
        if not running and not app.get("progress"):
            break
        assert all(job.done.wait(300) for job in running)
        app.run()
    assert not app.exception
    assert not [error.value for error in app.error]
    return app


def words(app):
    """The page's text as a person reads it."""
    parts = [*app.markdown, *app.caption, *app.warning, *app.info, *app.error, *app.subheader]
    text = "\n".join(re.sub(r"<a download.*?>", "", part.value) for part in parts)
    return re.sub(r"\\(.)", r"\1", text).replace("\u2060", "")


def charts(app):
    return [chart.proto.id.rpartition("figure-")[2] for chart in app.get("plotly_chart")]


def button(app, label):
    return next(each for each in app.button if each.label == label)


def address(app):
    return {name: value[0] if isinstance(value, list) else value for name, value in app.query_params.items()}


def choose(page, box, answer):
    """In a browser. A rerun that ends while the list is open closes it, so it may need opening again."""
    for attempts_left in reversed(range(20)):
        try:
            page.get_by_role("combobox", name=box).click()
            return page.get_by_role("option", name=answer, exact=True).click(timeout=3000)
        except PlaywrightTimeout:
            if not attempts_left:
                raise
