"""The SQLite file of saved tables."""

import json
import os
import sqlite3
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from platformdirs import user_data_path

from lab.play.tables.table import Stage, Table, log
from sim.core.errors import InputError

# The statements that lead to each version from the one before.
_MIGRATIONS = (
    (
        """CREATE TABLE tables (
            code TEXT PRIMARY KEY,
            kind TEXT NOT NULL,
            revision INTEGER NOT NULL,
            touched REAL NOT NULL,
            title TEXT NOT NULL,
            subtitle TEXT NOT NULL,
            state TEXT NOT NULL
        )""",
        """CREATE TABLE holders (
            holder TEXT NOT NULL,
            code TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
            PRIMARY KEY (holder, code)
        )""",
        "CREATE INDEX holders_by_code ON holders (code)",
    ),
    (
        "ALTER TABLE tables ADD COLUMN stage TEXT",
        "CREATE TABLE own_browsers (holder TEXT PRIMARY KEY, progress TEXT)",
    ),
)
SCHEMA_VERSION = len(_MIGRATIONS)
_AMONG = "IN (SELECT value FROM json_each(?))"
_UNCLAIMED = """FROM holders JOIN tables USING (code)
WHERE stage IS NULL AND holder NOT IN (SELECT holder FROM own_browsers)"""


class StoreError(InputError):
    """The file cannot be read or written. What it holds is unchanged."""


class Change(NamedTuple):
    """A `revision` of a table, which must follow the stored one. The first is 1."""

    code: str
    revision: int
    table: Table
    stage: Stage


class Listed(NamedTuple):
    """A saved table in brief. One from schema version 1 has no `stage` yet."""

    code: str
    kind: str
    stage: Stage | None
    touched: float
    title: str
    subtitle: str


def usual_path() -> Path:
    """Where games are saved: the file that KNOCKLAB_GAMES names, or one in the user's data folder."""
    if chosen := os.environ.get("KNOCKLAB_GAMES"):
        return Path(chosen).expanduser().absolute()
    return user_data_path("knock-lab", appauthor=False) / "games.sqlite"


class Store:
    """Tables by code. Safe to share between threads, and between servers on one computer.

    Where the file cannot be written, the store is a copy of it in memory, and is not `lasting`.
    Visitors read the errors, so the path goes only to the log.
    """

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        self.lasting = _make_writable(path)
        try:
            self._database = sqlite3.connect(path if self.lasting else ":memory:", check_same_thread=False)
            if not self.lasting and os.access(path, os.R_OK):
                _copy(path, self._database)
            self._prepare()
        except (sqlite3.Error, StoreError) as error:
            log.error("Cannot open the saved games in %s", path)
            raise StoreError(
                f"Cannot open the saved games: {str(error).rstrip('.')}. "
                "To play without them, the host can set KNOCKLAB_GAMES to another file."
            ) from error

    def _prepare(self) -> None:
        with self._database as database:
            database.execute("BEGIN IMMEDIATE")
            (version,) = database.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise StoreError(
                    f"they have schema version {version}, and this release reads up to {SCHEMA_VERSION}. "
                    "Upgrade Knock Lab to open them"
                )
            for reached, statements in enumerate(_MIGRATIONS[version:], version + 1):
                for statement in (*statements, f"PRAGMA user_version = {reached}"):
                    database.execute(statement)
        # With a write-ahead log a commit survives a killed server without waiting for the disk.
        for setting in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
            database.execute(f"PRAGMA {setting}")

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        try:
            with self._lock, self._database:
                yield self._database
        except sqlite3.Error as error:
            raise StoreError(f"The saved games cannot be reached ({error}). Nothing was changed.") from error

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._transaction() as database:
            return database.execute(query, values).fetchall()

    def save(self, changes: Sequence[Change], now: float) -> None:
        """Write all of these, or none. A table that is nobody's any more is removed."""
        with self._transaction() as database:
            for code, revision, table, stage in changes:
                written = database.execute(
                    """INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (code) DO UPDATE
                    SET revision = excluded.revision, touched = excluded.touched, title = excluded.title,
                        subtitle = excluded.subtitle, state = excluded.state, stage = excluded.stage
                    WHERE revision = excluded.revision - 1""",
                    (code, table.kind, revision, now, *table.heading, json.dumps(table.to_json()), stage),
                )
                if not written.rowcount:
                    raise StoreError("The game had moved on, so that was not played.")
                database.execute("DELETE FROM holders WHERE code = ?", (code,))
                holders = [(holder, code) for holder in set(table.listed_for)]
                database.executemany("INSERT INTO holders VALUES (?, ?)", holders)
                if not table.holders:
                    database.execute("DELETE FROM tables WHERE code = ?", (code,))

    def revision(self, code: str) -> int | None:
        rows = self._rows("SELECT revision FROM tables WHERE code = ?", code)
        return rows[0][0] if rows else None

    def load(self, code: str) -> tuple[int, str] | None:
        """A table's revision and its state as JSON text, if it exists."""
        rows = self._rows("SELECT revision, state FROM tables WHERE code = ?", code)
        return rows[0] if rows else None

    def held_by(self, holders: Collection[str]) -> list[Listed]:
        """The tables of any of these, latest first."""
        rows = self._rows(
            f"""SELECT code, kind, stage, touched, title, subtitle FROM tables
            WHERE code IN (SELECT code FROM holders WHERE holder {_AMONG}) ORDER BY touched DESC""",
            json.dumps(list(holders)),
        )
        return [Listed(*row) for row in rows]

    def fill_in_stage(self, code: str, stage: Stage) -> None:
        self._rows("UPDATE tables SET stage = ? WHERE code = ? AND stage IS NULL", stage, code)

    def count(self) -> int:
        return int(self._rows("SELECT count(*) FROM tables")[0][0])

    def rooms_in_use(self, since: float) -> set[str]:
        query = "SELECT code FROM tables WHERE kind = 'room' AND touched >= ? AND stage IS NOT 'over'"
        return {code for (code,) in self._rows(query, since)}

    def give_up(self, code: str, holders: Collection[str]) -> None:
        """Take a table off these holders' lists, and remove it if it is then on nobody's."""
        with self._transaction() as database:
            database.execute(
                f"DELETE FROM holders WHERE code = ? AND holder {_AMONG}", (code, json.dumps(list(holders)))
            )
            database.execute(
                "DELETE FROM tables WHERE code = ? AND code NOT IN (SELECT code FROM holders)", (code,)
            )

    def remove_spare(self, codes: Collection[str]) -> None:
        """Remove those of these tables that are still spare."""
        self._rows(f"DELETE FROM tables WHERE code {_AMONG} AND stage = 'spare'", json.dumps(list(codes)))

    def remove_spare_before(self, time: float, *, rooms: bool) -> None:
        query = "DELETE FROM tables WHERE (kind = 'room') = ? AND touched < ? AND stage = 'spare'"
        self._rows(query, rooms, time)

    def remove_visitors_before(self, time: float) -> None:
        """Remove old tables, but none of the server's own user."""
        self._rows(
            """DELETE FROM tables WHERE touched < ?
            AND code NOT IN (SELECT code FROM holders JOIN own_browsers USING (holder))""",
            time,
        )

    def own_browsers(self) -> dict[str, str | None]:
        """The holders whose games are the own user's, each with its study and drill scores as JSON text.

        One that was only claimed has None. It may be a friend's, so it is shown no games but its own.
        """
        return dict(self._rows("SELECT holder, progress FROM own_browsers"))

    def keep_own_browser(self, holder: str, progress: str) -> None:
        self._rows("INSERT OR REPLACE INTO own_browsers VALUES (?, ?)", holder, progress)

    def count_unclaimed(self) -> int:
        """The games from schema version 1 that no browser has come for."""
        return int(self._rows(f"SELECT count(DISTINCT code) {_UNCLAIMED}")[0][0])

    def claim(self) -> None:
        self._rows(f"INSERT OR IGNORE INTO own_browsers SELECT holder, NULL {_UNCLAIMED}")

    def close(self) -> None:
        self._database.close()


def _make_writable(path: Path) -> bool:
    """Whether the file, made if need be, can be written, and so can SQLite's log beside it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)  # It holds the cards of running games.
        if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
            return True
    except OSError:
        pass
    log.warning("Cannot write %s, so games last until the server stops. KNOCKLAB_GAMES names another.", path)
    return False


def _copy(path: Path, memory: sqlite3.Connection) -> None:
    # SQLite reads a log that a killed server left, but would otherwise try to make one.
    mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    with closing(sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True)) as file:
        file.backup(memory)
