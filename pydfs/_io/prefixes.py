"""Keep sentence IDs unique across all the records and files of a run."""

import re
import zlib
from typing import Any

_NOT_IN_SENTENCE_ID = re.compile(r"[\s/\x00-\x1f\x7f-\x9f]")


def usable_in_id(name: str) -> str:
    return _NOT_IN_SENTENCE_ID.sub("_", name)


class Prefixes:
    """Gives out starts for the IDs of sentences, none of them twice."""

    def __init__(self) -> None:
        self._cursor: Any = None
        self._checksum = 0

    def _execute(self, statement: str, *values: str) -> Any:
        if self._cursor is None:
            import sqlite3

            # It spills to a temporary file, so memory stays flat for any number of records.
            self._cursor = sqlite3.connect("").cursor()
            self._cursor.execute("CREATE TABLE seen (name TEXT PRIMARY KEY, uses) WITHOUT ROWID")
        return self._cursor.execute(statement, values)

    def take(self, name: str) -> str:
        wanted = name = usable_in_id(name)
        while not self._execute("INSERT OR IGNORE INTO seen VALUES (?, 1)", name).rowcount:
            self._execute("UPDATE seen SET uses = uses + 1 WHERE name = ?", wanted)
            (uses,) = self._execute("SELECT uses FROM seen WHERE name = ?", wanted).fetchone()
            name = f"{wanted}~{uses}"
        self._checksum = zlib.crc32(f"{name}\n".encode(), self._checksum)
        return f"{name}-"

    @property
    def checksum(self) -> str:
        """Of the prefixes taken since the last `commit` or `rollback`."""
        return f"{self._checksum:08x}"

    def commit(self) -> None:
        self._checksum = 0
        if self._cursor is not None:
            self._cursor.connection.commit()

    def rollback(self) -> None:
        """Free the prefixes taken since the last `commit`."""
        self._checksum = 0
        if self._cursor is not None:
            self._cursor.connection.rollback()

    def close(self) -> None:
        if self._cursor is not None:
            self._cursor.connection.close()
