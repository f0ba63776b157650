"""The people and the links that one project is shared with."""

import secrets
import time
from dataclasses import dataclass

from dashboard.workspace.store import Store
from modeling import InputError

MEMBER_ROLES = ("viewer", "editor")


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    role: str | None  # None if the project is not shared with her


@dataclass(frozen=True)
class Link:
    token: str
    made: float


class Sharing:
    """Get one from `Project.sharing`, which gives it to the owner alone."""

    def __init__(self, store: Store, project: str) -> None:
        self._store, self._project = store, project

    def people(self) -> list[Person]:
        """Everyone with an account but the owner, by name."""
        sql = """SELECT id, name, role FROM users
            LEFT JOIN members ON user = id AND project = ?1
            WHERE id != (SELECT owner FROM projects WHERE id = ?1) ORDER BY name COLLATE NOCASE"""
        return [Person(**row) for row in self._store.run(sql, self._project)]

    def share(self, user: str | None, role: str) -> None:
        if role not in MEMBER_ROLES or user not in [person.id for person in self.people()]:
            raise InputError("Choose a person with an account, and whether they view or edit.")
        sql = "INSERT OR REPLACE INTO members (project, user, role) VALUES (?, ?, ?)"
        self._store.run(sql, self._project, user, role)

    def unshare(self, user: str) -> None:
        self._store.run("DELETE FROM members WHERE project = ? AND user = ?", self._project, user)

    def links(self) -> list[Link]:
        sql = "SELECT token, made FROM links WHERE project = ? ORDER BY made"
        return [Link(**row) for row in self._store.run(sql, self._project)]

    def make_link(self) -> str:
        token = secrets.token_hex(16)
        sql = "INSERT INTO links (token, project, made) VALUES (?, ?, ?)"
        self._store.run(sql, token, self._project, time.time())
        return token

    def revoke(self, token: str) -> None:
        self._store.run("DELETE FROM links WHERE project = ? AND token = ?", self._project, token)


def name_of(store: Store, user: str | None) -> str:
    rows = store.run("SELECT name FROM users WHERE id = ?", user)
    return rows[0]["name"] if rows else "A former user"
