"""The SQLite file of saved tables."""

import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from sim.core.errors import InputError

SCHEMA_VERSION = 1
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS tables (
    code TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    revision INTEGER NOT NULL,
    touched REAL NOT NULL,
    title TEXT NOT NULL,
    subtitle TEXT NOT NULL,
    state TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS holders (
    holder TEXT NOT NULL,
    code TEXT NOT NULL REFERENCES tables ON DELETE CASCADE,
    PRIMARY KEY (holder, code)
);
CREATE INDEX IF NOT EXISTS holders_by_code ON holders (code);
PRAGMA user_version = {SCHEMA_VERSION};
COMMIT;
"""


class StoreError(InputError):
    """The file cannot be read or written. What it holds is unchanged."""


def usual_path() -> Path:
    """Where games are saved: the file that KNOCKLAB_GAMES names, or one in the user's data folder."""
    if chosen := os.environ.get("KNOCKLAB_GAMES"):
        return Path(chosen).expanduser().absolute()
    return user_data_path("knock-lab", appauthor=False) / "games.sqlite"


class Store:
    """Tables by code. Safe to share between threads, and between servers on one computer."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.Lock()
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            # The file holds the cards of running games.
            path.touch(mode=0o600)
            self._database = sqlite3.connect(path, check_same_thread=False)
            self._prepare()
        except (OSError, sqlite3.Error, StoreError) as error:
            raise StoreError(
                f"Cannot open the saved games in {path}: {str(error).rstrip('.')}. "
                "To play without them, set KNOCKLAB_GAMES to another file."
            ) from error

    def _prepare(self) -> None:
        (version,) = self._database.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise StoreError(
                f"they have schema version {version}, and this release reads up to {SCHEMA_VERSION}. "
                "Upgrade Knock Lab to open them"
            )
        # With a write-ahead log a commit survives a killed server without waiting for the disk.
        for setting in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON"):
            self._database.execute(f"PRAGMA {setting}")
        if version == 0:
            self._database.executescript(_SCHEMA)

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

    def save(
        self,
        code: str,
        revision: int,
        state: dict[str, Any],
        *,
        heading: tuple[str, str],
        holders: Iterable[str],
        now: float,
    ) -> None:
        """Write `revision` of a table, which must follow the stored one. The first is 1."""
        with self._transaction() as database:
            written = database.execute(
                """INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (code) DO UPDATE
                SET revision = excluded.revision, touched = excluded.touched, title = excluded.title,
                    subtitle = excluded.subtitle, state = excluded.state
                WHERE revision = excluded.revision - 1""",
                (code, state["kind"], revision, now, *heading, json.dumps(state)),
            )
            if not written.rowcount:
                raise StoreError("The game had moved on, so that was not played.")
            database.execute("DELETE FROM holders WHERE code = ?", (code,))
            database.executemany("INSERT INTO holders VALUES (?, ?)", [(each, code) for each in set(holders)])

    def stamp(self, code: str) -> tuple[int, str, float] | None:
        """A table's revision, kind and time of last change, if it exists."""
        rows = self._rows("SELECT revision, kind, touched FROM tables WHERE code = ?", code)
        return rows[0] if rows else None

    def load(self, code: str) -> tuple[int, str] | None:
        """A table's revision and its state as JSON text, if it exists."""
        rows = self._rows("SELECT revision, state FROM tables WHERE code = ?", code)
        return rows[0] if rows else None

    def held_by(self, holder: str) -> list[tuple[str, str, str, str]]:
        """The code, kind, title and subtitle of each table where `holder` has a seat, latest first."""
        return self._rows(
            """SELECT code, kind, title, subtitle FROM holders JOIN tables USING (code)
            WHERE holder = ? ORDER BY touched DESC""",
            holder,
        )

    def count(self, *, rooms: bool) -> int:
        """The number of rooms, or of all other tables."""
        return int(self._rows("SELECT count(*) FROM tables WHERE (kind = 'room') = ?", rooms)[0][0])

    def remove(self, code: str) -> None:
        self._rows("DELETE FROM tables WHERE code = ?", code)

    def remove_spare(self, codes: Iterable[str]) -> None:
        """Remove those of these games whose state says that they are spare."""
        spare = "CASE WHEN json_valid(state) THEN json_extract(state, '$.spare') END"
        for code in codes:
            self._rows(f"DELETE FROM tables WHERE code = ? AND {spare}", code)

    def remove_older(self, time: float, *, rooms: bool) -> None:
        self._rows("DELETE FROM tables WHERE (kind = 'room') = ? AND touched < ?", rooms, time)

    def close(self) -> None:
        self._database.close()
