"""Who may use the service: named people with a role, their tokens and passwords, and their sign-ins.

They are kept in a SQLite file and not in the graph. So no Cypher user sees them, a restore leaves the
present ones alone, and checking a request costs no round trip to Neo4j.
"""

import hmac
import re
import secrets
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pydantic import SecretStr
from werkzeug.security import check_password_hash, generate_password_hash

from claimeval.errors import InputError, LimitError, NotFoundError, UnavailableError
from claimeval.files.problems import shown
from claimeval.localdb.home import accounts_file

SIGN_IN_SECONDS = 31 * 24 * 3600
PASSWORD_CHARACTERS = range(10, 1_001)
MOST_FAILURES = 10
FAILURE_SECONDS = 15 * 60

_NAME = re.compile(r"\w[\w.@+-]{0,63}")
_SCHEMA = """
CREATE TABLE IF NOT EXISTS people (
  key TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, token TEXT UNIQUE, password TEXT,
  failures INTEGER NOT NULL DEFAULT 0, failed_at REAL NOT NULL DEFAULT 0
);
CREATE TABLE IF NOT EXISTS sign_ins (cookie TEXT PRIMARY KEY, key TEXT, expires REAL NOT NULL);
"""
# One scrypt check takes 32 MiB.
_password_checks = threading.Semaphore(2)


@dataclass(frozen=True)
class User:
    """`name` is None on loopback with no sign-in, where the history names the machine's login."""

    name: str | None = None
    role: str = "editor"


SHARED = User("shared token")


@dataclass(frozen=True)
class Person:
    name: str
    role: str
    password: bool
    revoked: bool


class Accounts:
    """Every call reads the file, so a change holds at once in every process of a running service."""

    def __init__(self, home: Path, shared_token: SecretStr | None = None) -> None:
        self._path = accounts_file(home)
        self._shared_token = shared_token.get_secret_value() if shared_token else None

    @property
    def required(self) -> bool:
        """Whether requests must say who they are. Revoking the last person does not open the service."""
        return bool(self._shared_token or self._read("SELECT 1 FROM people LIMIT 1"))

    def people(self) -> list[Person]:
        rows = self._read("SELECT name, role, password, token FROM people ORDER BY key")
        return [Person(name, role, bool(password), not token) for name, role, password, token in rows]

    def add(self, name: str, role: str) -> str:
        """Add a person, or let a revoked one in again. Returns their token, which is not kept."""
        if not _NAME.fullmatch(name):
            raise InputError(f"{shown(name)} cannot be a name. Use up to 64 letters, digits and . _ @ + -")
        token = _new_secret()
        with self._writing() as db:
            db.execute("DELETE FROM people WHERE key = ? AND token IS NULL", [name.casefold()])
            row = name.casefold(), name, role, _digest(token)
            added = db.execute(
                "INSERT OR IGNORE INTO people (key, name, role, token) VALUES (?, ?, ?, ?)", row
            )
            if not added.rowcount:
                raise InputError(f"{name} has an account already. `claimeval user token` gives a new token.")
        return token

    def set_role(self, name: str, role: str) -> None:
        self._update(name, role=role, sign_out=False)

    def renew_token(self, name: str) -> str:
        """Replace a person's token, and end their sign-ins."""
        token = _new_secret()
        self._update(name, token=_digest(token))
        return token

    def set_password(self, name: str, password: str) -> None:
        """Set a person's password, and end their sign-ins."""
        if len(password) not in PASSWORD_CHARACTERS:
            raise LimitError(
                f"A password has from {PASSWORD_CHARACTERS[0]} to {PASSWORD_CHARACTERS[-1]:,} characters."
            )
        self._update(name, password=generate_password_hash(password), failures=0)

    def revoke(self, name: str) -> None:
        """End a person's token, password and sign-ins."""
        self._update(name, token=None, password=None)

    def by_token(self, token: str) -> User | None:
        if self._shared_token and hmac.compare_digest(token.encode(), self._shared_token.encode()):
            return SHARED
        rows = self._read("SELECT name, role FROM people WHERE token = ?", _digest(token))
        return User(*rows[0]) if rows else None

    def by_password(self, name: str, password: str) -> User | None:
        """After too many wrong guesses, even the right password is refused for a while."""
        now, key = time.time(), name.casefold()
        with self._writing() as db:
            # The attempt is counted before it is checked, so that parallel guesses count too.
            db.execute(
                "UPDATE people SET failures = 0 WHERE key = ? AND failed_at < ?", [key, now - FAILURE_SECONDS]
            )
            counted = db.execute(
                "UPDATE people SET failures = failures + 1, failed_at = ? WHERE key = ? AND failures < ?",
                [now, key, MOST_FAILURES],
            ).rowcount
        rows = self._read("SELECT name, role, password FROM people WHERE key = ? AND password NOT NULL", key)
        with _password_checks:
            # An unknown name takes as long as a wrong password.
            right = check_password_hash(rows[0][2] if rows else _unmatchable_hash(), password)
        if not (right and counted):
            return None
        with self._writing() as db:
            db.execute("UPDATE people SET failures = 0 WHERE key = ?", [key])
        return User(*rows[0][:2])

    def by_cookie(self, cookie: str) -> User | None:
        now = time.time()
        query = "SELECT name, role FROM sign_ins JOIN people USING (key) WHERE cookie = ? AND expires > ?"
        if rows := self._read(f"{query} AND token NOT NULL", _digest(cookie), now):
            return User(*rows[0])
        query = "SELECT 1 FROM sign_ins WHERE cookie = ? AND expires > ? AND key IS NULL"
        return SHARED if self._shared_token and self._read(query, self._shared_digest(cookie), now) else None

    def sign_in(self, user: User) -> str:
        """Record a sign-in, and return the value for its cookie."""
        cookie, now = _new_secret(), time.time()
        key = None if user == SHARED else str(user.name).casefold()
        digest = _digest(cookie) if key else self._shared_digest(cookie)
        with self._writing() as db:
            db.execute("DELETE FROM sign_ins WHERE expires < ?", [now])
            db.execute("INSERT INTO sign_ins VALUES (?, ?, ?)", [digest, key, now + SIGN_IN_SECONDS])
        return cookie

    def sign_out(self, cookie: str) -> None:
        with self._writing() as db:
            db.execute(
                "DELETE FROM sign_ins WHERE cookie IN (?, ?)", [_digest(cookie), self._shared_digest(cookie)]
            )

    def _shared_digest(self, cookie: str) -> str:
        """It depends on the shared token, so changing that ends the sign-ins that were made with it."""
        return _digest(cookie, key=f"shared {self._shared_token}")

    def _update(self, name: str, *, sign_out: bool = True, **columns: str | int | None) -> None:
        assignments, key = ", ".join(f"{column} = ?" for column in columns), name.casefold()
        with self._writing() as db:
            query = f"UPDATE people SET {assignments} WHERE key = ? AND token NOT NULL"
            if not db.execute(query, [*columns.values(), key]).rowcount:
                raise NotFoundError(f"{shown(name)} has no account. `claimeval user list` shows who has.")
            if sign_out:
                db.execute("DELETE FROM sign_ins WHERE key = ?", [key])

    def _read(self, query: str, *parameters: str | float) -> list[tuple[str, ...]]:
        if not self._path.exists() or not self._path.stat().st_size:
            return []
        with self._opened() as db:
            return db.execute(query, parameters).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._path.touch(mode=0o600)
        with self._opened() as db, db:
            db.executescript(f"BEGIN IMMEDIATE; {_SCHEMA}")
            yield db

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self._path)) as db:
                yield db
        except sqlite3.DatabaseError as error:
            raise UnavailableError(f"{self._path.name} in CLAIMEVAL_HOME cannot be used: {error}.") from error


def _new_secret() -> str:
    return secrets.token_hex(24)


def _digest(secret: str, key: str = "") -> str:
    """Tokens and cookies are long and random, so they need no slow hash."""
    return hmac.digest(key.encode(), secret.encode(), "sha256").hex()


@cache
def _unmatchable_hash() -> str:
    return generate_password_hash(_new_secret())
