"""A person at the card table in a real browser, for tests and benchmarks."""

import json
import sqlite3
from contextlib import closing

from lab.play.server.club import read_table

_AT_REST = "(root) => root.dataset.busy === 'false'"


class Person:
    def __init__(self, page, server):
        self.page, self.server = page, server
        self.errors, self.frames = [], []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on(
            "websocket", lambda socket: socket.on("framereceived", lambda frame: self.frames.append(frame))
        )
        self.root = page.locator(".play")

    def open(self, query=""):
        return self.visit(f"{self.server.url}/?tab=play&{query}")

    def visit(self, address):
        self.page.goto(address)
        return self.settle()

    def settle(self):
        """Wait until every click and key so far has been answered."""
        self.page.wait_for_function(_AT_REST, arg=self.root.element_handle())
        assert self.errors == []
        return self

    def find(self, name):
        return self.page.locator(f'.play [data-id="{name}"]')

    def button(self, label):
        return self.root.get_by_role("button", name=label).first

    def click(self, label):
        self.button(label).click()
        return self.settle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.settle()

    def make(self, move):
        """Type a move that is given in the words of a record."""
        verb, _, target = move.partition(" ")
        if verb == "discard":
            return self.press(str(self.hand().index(target) + 1), "p")
        if target:
            return self.press(f"{int(target):x}")
        return self.press({"take": "d", "toss": "p", "pass": "x"}.get(verb, verb[0]))

    def hand(self):
        return self.page.locator(".near .hand .card").evaluate_all(
            "cards => cards.map(card => card.dataset.id)"
        )

    def shows(self, selector):
        return self.root.locator(selector).count() > 0

    def sent_screens(self):
        """Each reply that came down the wire, as data."""
        wire = b"".join(self.frames).decode(errors="ignore")
        parts = wire.split('{"reply": ')[1:]
        return [json.JSONDecoder().raw_decode(part)[0] for part in parts]

    def truth(self):
        """This person's table as the server has saved it."""
        code = self.sent_screens()[-1]["screen"]["at"]
        with closing(sqlite3.connect(self.server.environment["KNOCKLAB_GAMES"])) as database:
            return read_table(
                database.execute("SELECT state FROM tables WHERE code = ?", (code,)).fetchone()[0]
            )

    def edit(self, change):
        """Change this person's saved table behind the server's back."""
        code = self.sent_screens()[-1]["screen"]["at"]
        with closing(sqlite3.connect(self.server.environment["KNOCKLAB_GAMES"])) as database, database:
            database.execute(f"UPDATE tables SET {change} WHERE code = ?", (code,))

    def start(self, game, **settings):
        """Start a match in which the first round does not end at the deal."""
        self.open("&".join(f"{name}={value}" for name, value in {"rules": game, **settings}.items()))
        self.click("Easy").find(f"start:{game}").click()
        while self.settle().shows(".showdown"):
            self.deal_again()
        return self

    def read(self):
        """Take in a new screen, so that the next key or tap is not taken for a doubled one."""
        self.page.wait_for_timeout(550)
        return self

    def deal_again(self):
        self.read().click("New match")
        return self.read().click("Yes, deal a new match") if self.shows("dialog[open]") else self


def meet(host, guest, query="", names=("Ann", "Bo")):
    """Create a room, follow its link in the guest's browser and start. Returns the link."""
    host.open(query).click("Easy").click("Friends online").find("own-name").fill(names[0])
    link = host.click("Create room").find("room-link").input_value()
    guest.visit(link).find("own-name").fill(names[1])
    guest.click("Take a seat")
    host.root.get_by_text(names[1]).wait_for()
    host.find("send:begin").click()
    for person in (host, guest):
        person.find("table").wait_for()
    return link
