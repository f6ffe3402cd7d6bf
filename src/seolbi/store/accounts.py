"""Users, their passwords and their tokens. Only hashes are kept."""

import hashlib
import re
import secrets
import threading
import unicodedata
from datetime import UTC, datetime, timedelta
from typing import Any

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection, bindparam, delete, insert, or_, select, update

from seolbi.messages import SeolbiError, as_typed
from seolbi.plant.people import LOCAL, Person, Role
from seolbi.store.appending import storable
from seolbi.store.audit import note_deed
from seolbi.store.database import Store, stored
from seolbi.store.schema import tokens, users

SESSION = timedelta(days=14)
SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 200
_HASHER = PasswordHasher()
_HASHING = threading.Semaphore(2)  # each takes 64 MB
_TOKENS_OWNER = select(users.c.name, users.c.role).where(
    tokens.c.digest == bindparam("digest"),
    tokens.c.plant == bindparam("plant"),
    or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > bindparam("now")),
    users.c.plant == tokens.c.plant,
    users.c.name == tokens.c.owner,
    users.c.active,
)


class Accounts:
    """Changes to users are made at the server's own terminal, and are audited as `local`."""

    def __init__(self, store: Store, plant: str) -> None:
        self._store, self._plant = store, plant
        self._active = select(users).where(users.c.plant == plant, users.c.active)
        self._have_existed = False

    def exist(self) -> bool:
        """Or ever did."""
        if not self._have_existed:
            with self._store.transaction(writes=False) as db:
                self._have_existed = bool(db.scalar(select(users.c.name).filter_by(plant=self._plant).limit(1)))
        return self._have_existed

    def people(self) -> list[Person]:
        with self._store.transaction(writes=False) as db:
            return [Person(row.name, row.role) for row in db.execute(self._active.order_by(users.c.name))]

    def add(self, name: str, role: Role, password: str) -> None:
        name, hashed = user_name(name), _hashed(password)
        if not re.fullmatch(r"\w[\w.@-]{0,63}", name) or name == LOCAL.name:
            raise SeolbiError("team.bad_name", name=name)
        with self._store.transaction() as db:
            if db.execute(self._active.where(users.c.name == name)).first():
                raise SeolbiError("team.user_exists", name=name)
            db.execute(delete(users).filter_by(plant=self._plant, name=name))
            db.execute(insert(users).values(plant=self._plant, name=name, role=role, password=hashed, active=True))
            note_deed(db, self._plant, LOCAL.name, "add_user", f"{name} {role}")

    def set_role(self, name: str, role: Role) -> None:
        with self._store.transaction() as db:
            self._change(db, name, f"role_{role}", role=role)

    def set_password(self, name: str, password: str) -> None:
        """Ends the user's sessions, and leaves the API tokens."""
        hashed = _hashed(password)
        with self._store.transaction() as db:
            name = self._change(db, name, "password", password=hashed)
            db.execute(delete(tokens).filter_by(plant=self._plant, owner=name).where(tokens.c.expires_at.is_not(None)))

    def revoke(self, name: str, *, remove: bool = False) -> None:
        """Every token and session of the user."""
        with self._store.transaction() as db:
            name = self._change(db, name, "remove_user" if remove else "revoke", active=not remove)
            db.execute(delete(tokens).filter_by(plant=self._plant, owner=name))

    def new_token(self, name: str) -> str:
        with self._store.transaction() as db:
            return self._issue(db, self._change(db, name, "token", active=True), None)

    def with_password(self, name: str, password: str) -> Person:
        with self._store.transaction(writes=False) as db:
            row = db.execute(self._active.where(users.c.name == user_name(name))).first()
        try:
            with _HASHING:
                if row and _HASHER.verify(row.password, _composed(password)):
                    return Person(row.name, row.role)
                _HASHER.hash("")  # as slow for a name that does not exist
        except VerificationError:
            pass
        raise SeolbiError("team.wrong_password")

    def with_token(self, token: str) -> Person:
        given = {"plant": self._plant, "digest": _digest(token), "now": stored(datetime.now(UTC))}
        with self._store.transaction(writes=False) as db:
            row = db.execute(_TOKENS_OWNER, given).first()
        if not row:
            raise SeolbiError("team.sign_in")
        return Person(row.name, row.role)

    def begin_session(self, person: Person) -> str:
        now = stored(datetime.now(UTC))
        with self._store.transaction() as db:
            db.execute(delete(tokens).where(tokens.c.expires_at < now))
            note_deed(db, self._plant, person.name, "sign_in")
            return self._issue(db, person.name, now + SESSION)

    def end_session(self, token: str) -> None:
        with self._store.transaction() as db:
            db.execute(delete(tokens).where(tokens.c.digest == _digest(token)))

    def _issue(self, db: Connection, name: str, expires_at: datetime | None) -> str:
        token = f"seolbi_{secrets.token_urlsafe(32)}"
        db.execute(insert(tokens).values(digest=_digest(token), plant=self._plant, owner=name, expires_at=expires_at))
        return token

    def _change(self, db: Connection, name: str, action: str, **values: Any) -> str:
        name = user_name(name)
        if not db.execute(update(users).filter_by(plant=self._plant, name=name, active=True).values(values)).rowcount:
            raise SeolbiError("team.no_such_user", name=name)
        note_deed(db, self._plant, LOCAL.name, action, name)
        return name


def user_name(typed: str) -> str:
    """A phone capitalises the first letter, and adds a space."""
    return _composed(typed).strip().casefold()


def _composed(text: str) -> str:
    return unicodedata.normalize("NFKC", as_typed(text))


def _hashed(password: str) -> str:
    if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
        raise SeolbiError("team.bad_password", shortest=SHORTEST_PASSWORD, longest=LONGEST_PASSWORD)
    return _HASHER.hash(_composed(password))


def _digest(token: str) -> str:
    return hashlib.sha256(storable(token).encode()).hexdigest()
