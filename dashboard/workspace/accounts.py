"""People, their passwords, and the links that let them in.

The database holds only hashes of passwords, links and sign-ins, so a backup signs nobody in.

    accounts = Accounts(store)
    user = accounts.accept(accounts.invite(), "Name", "a long password")
    key = accounts.sign_in(user.id)  # a browser keeps this as session["sign_in"]
"""

import hashlib
import secrets
import sqlite3
import time
import unicodedata
from dataclasses import dataclass
from functools import cache

from werkzeug.security import check_password_hash, generate_password_hash

from dashboard.workspace.errors import AccessError
from dashboard.workspace.store import Store
from dashboard.workspace.workspace import OWNER
from modeling.errors import InputError

DAY = 24 * 3600
SIGN_IN_DAYS, INVITATION_DAYS, RESET_DAYS = 30, 7, 1
SHORTEST_PASSWORD, LONGEST_NAME = 10, 60


@dataclass(frozen=True)
class User:
    id: str
    name: str
    admin: bool
    has_password: bool


@dataclass(frozen=True)
class Invitation:
    digest: str
    maker: str
    user: str | None  # whose password it resets; None for someone new
    note: str
    expires: float


class Accounts:
    def __init__(self, store: Store) -> None:
        self.store = store

    def users(self) -> list[User]:
        return [_user(row) for row in self.store.run("SELECT * FROM users ORDER BY login")]

    def user(self, user_id: str) -> User:
        for row in self.store.run("SELECT * FROM users WHERE id = ?", user_id):
            return _user(row)
        raise InputError("This person no longer has an account.")

    def in_use(self) -> bool:
        """Whether the owner has a password, which then takes the place of the printed link."""
        return self.user(OWNER).has_password

    def verify(self, name: str, password: str) -> User | None:
        """Takes as long for a name that nobody has, so that the time gives no name away."""
        rows = self.store.run("SELECT * FROM users WHERE login = ?", folded(name))
        decoy = _decoy()  # made on the first attempt, whoever it is for
        right = check_password_hash(rows[0]["password"] if rows else decoy, password)
        return _user(rows[0]) if rows and right else None

    def set_password(self, user_id: str, name: str, password: str) -> User:
        """Also ends the user's sign-ins, and the links that were made by or for them."""
        login = _login(name, password)
        with self.store.transaction() as db:
            _save(db, user_id, *login)
        return self.user(user_id)

    def sign_in(self, user_id: str) -> str:
        """A new key for one browser."""
        key, now = secrets.token_urlsafe(32), time.time()
        self.store.run("DELETE FROM sign_ins WHERE expires < ?", now)
        row = (_digest(key), user_id, now + SIGN_IN_DAYS * DAY)
        self.store.run("INSERT INTO sign_ins VALUES (?, ?, ?)", *row)
        return key

    def signed_in(self, key: str) -> str | None:
        """The id of the user whom this key signs in."""
        sql = "SELECT user FROM sign_ins WHERE digest = ? AND expires > ?"
        return next((row["user"] for row in self.store.run(sql, _digest(key), time.time())), None)

    def sign_out(self, key: str) -> None:
        self.store.run("DELETE FROM sign_ins WHERE digest = ?", _digest(key))

    def invite(self, note: str = "", by: str = OWNER) -> str:
        """The token of a link with which one person can make an account."""
        self.require_admin(by)
        return self._link(by, None, note.strip()[:LONGEST_NAME], INVITATION_DAYS)

    def reset(self, user_id: str, by: str = OWNER) -> str:
        """The token of a link with which this user chooses a new password."""
        user = self._managed(user_id, by)
        self.store.run("DELETE FROM invitations WHERE user = ?", user.id)
        return self._link(by, user.id, user.name, RESET_DAYS)

    def invitations(self) -> list[Invitation]:
        sql = "SELECT * FROM invitations WHERE expires > ? ORDER BY expires"
        return [Invitation(**row) for row in self.store.run(sql, time.time())]

    def invitation(self, token: str) -> Invitation:
        for invitation in self.invitations():
            if invitation.digest == _digest(token):
                return invitation
        raise AccessError(
            "This link has been used, has expired or was withdrawn. Ask your administrator for "
            "a new one."
        )

    def withdraw(self, digest: str, by: str = OWNER) -> None:
        self.require_admin(by)
        self.store.run("DELETE FROM invitations WHERE digest = ?", digest)

    def accept(self, token: str, name: str, password: str) -> User:
        """Use up an invitation or a reset link. A refused name or password leaves it usable."""
        self.invitation(token)  # before the cost of hashing
        login = _login(name, password)
        with self.store.transaction() as db:
            invitation = self.invitation(token)  # again, now that nobody else can use it
            user_id = invitation.user or secrets.token_hex(6)
            db.execute("DELETE FROM invitations WHERE digest = ?", [invitation.digest])
            db.execute("INSERT OR IGNORE INTO users (id, name) VALUES (?, '')", [user_id])
            _save(db, user_id, *login)
        return self.user(user_id)

    def set_admin(self, user_id: str, admin: bool, by: str = OWNER) -> None:
        self._managed(user_id, by)
        with self.store.transaction() as db:
            db.execute("UPDATE users SET admin = ? WHERE id = ?", [admin, user_id])
            if not admin:
                db.execute("DELETE FROM invitations WHERE maker = ?", [user_id])

    def remove(self, user_id: str, by: str = OWNER) -> None:
        """Their projects pass to `by`, less the read-only links, which they could still use."""
        self._managed(user_id, by)
        theirs = "project IN (SELECT id FROM projects WHERE owner = ?)"
        with self.store.transaction() as db:
            db.execute(f"DELETE FROM links WHERE {theirs}", [user_id])
            db.execute(f"DELETE FROM members WHERE {theirs} AND user = ?", [user_id, by])
            db.execute("UPDATE projects SET owner = ? WHERE owner = ?", [by, user_id])
            db.execute("DELETE FROM users WHERE id = ?", [user_id])

    def require_admin(self, user_id: str) -> None:
        if not self.user(user_id).admin:
            raise AccessError("Only an administrator can manage people.")

    def _managed(self, user_id: str, by: str) -> User:
        self.require_admin(by)
        if user_id in (OWNER, by):
            raise AccessError("This cannot be done to your own account or the first one.")
        return self.user(user_id)

    def _link(self, maker: str, user_id: str | None, note: str, days: int) -> str:
        token = secrets.token_urlsafe(24)
        row = (_digest(token), maker, user_id, note, time.time() + days * DAY)
        self.store.run("INSERT INTO invitations VALUES (?, ?, ?, ?, ?)", *row)
        return token


def folded(name: str) -> str:
    """Names that differ only in case, spacing or the coding of accents are one name."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _login(name: str, password: str) -> tuple[str, str]:
    """The name and the hash to store."""
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
        raise InputError(f"Give a name of 1 to {LONGEST_NAME} visible characters.")
    if len(password) < SHORTEST_PASSWORD or folded(password) == folded(name):
        raise InputError(
            f"Choose a password of at least {SHORTEST_PASSWORD} characters that is not your name."
        )
    return name, generate_password_hash(password)


def _save(db: sqlite3.Connection, user_id: str, name: str, hashed: str) -> None:
    try:
        sql = "UPDATE users SET name = ?, login = ?, password = ? WHERE id = ?"
        db.execute(sql, [name, folded(name), hashed, user_id])
    except sqlite3.IntegrityError:
        raise InputError(f"Someone here is already called {name}. Choose another name.") from None
    db.execute("DELETE FROM sign_ins WHERE user = ?", [user_id])
    db.execute("DELETE FROM invitations WHERE ? IN (user, maker)", [user_id])


def _user(row: sqlite3.Row) -> User:
    return User(row["id"], row["name"], bool(row["admin"]), row["password"] is not None)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@cache
def _decoy() -> str:
    return generate_password_hash(secrets.token_hex())
