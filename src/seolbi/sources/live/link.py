"""One feed under its deadline, with what it last said."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from pydantic import TypeAdapter

from seolbi.messages import Message, SeolbiError, message
from seolbi.plant.codes import code_key
from seolbi.plant.records import Equipment
from seolbi.sources.live.feed import Archive, Feed, Snapshot
from seolbi.sources.protocol import QUESTION_BEGAN, SourceDown

T = TypeVar("T")

_MOST_OVERDUE = 4  # reads that outlived their deadline and still run
_SAVE_SECONDS = 60


@dataclass(frozen=True)
class LastKnown:
    machine: Equipment
    codes: tuple[str, ...]
    alarmed: frozenset[str]
    at: datetime = field(compare=False)


_MEMORY = TypeAdapter(dict[str, LastKnown])


class Link:
    def __init__(self, name: str, feed: Feed, timeout: float, secrets: Sequence[str], memory: Path) -> None:
        self.name, self.feed = name, feed
        self._timeout, self._secrets, self._memory = timeout, secrets, memory
        self.snapshot = Snapshot()
        self.error: Message | None = None
        self.changes, self.changed_at = 0, datetime.now(UTC)
        self.read_at = self._saved_at = -float("inf")
        self._lock, self._overdue = threading.Lock(), list[threading.Thread]()
        self.known: dict[str, LastKnown] = {}
        with suppress(OSError, ValueError):
            self.known = _MEMORY.validate_json(memory.read_bytes())

    @property
    def is_collected(self) -> bool:
        """Whether it has alarms and no history of them, which the watcher therefore keeps."""
        return "alarms" in self.feed.tables and not isinstance(self.feed, Archive)

    def catch_up(self, since: float) -> None:
        """Reads, unless a read has ended since then: those who ask at once share one."""
        with self._lock:
            if self.read_at >= since:
                return
            try:
                snapshot = self._in_time(self.feed.read)
            except SourceDown as down:
                self._note(self.snapshot, down.cause)
            else:
                self._remember(snapshot)
                self._note(snapshot, None)
            self.read_at = time.monotonic()

    def ask(self, query: Callable[[], T]) -> T:
        """Raises SourceDown. A source that is down is not waited for again during one question."""
        if self.error:
            self.catch_up(QUESTION_BEGAN.get())
        if self.error:
            raise SourceDown(self.error)
        try:
            return self._in_time(query)
        except SourceDown as down:
            if "alarms" not in self.feed.tables:  # a history that fails must not hide the alarms that were just read
                self._note(self.snapshot, down.cause)
                self.read_at = time.monotonic()
            raise

    def lost(self) -> Iterator[str]:
        """The machines that it knew and no longer tells of, or whose alarm went mute instead of clearing."""
        present = {machine.id for machine in self.snapshot.machines}
        for name, known in self.known.items():
            if self.error or name not in present or known.alarmed & self.snapshot.mute.get(name, frozenset()):
                yield name

    def _in_time(self, work: Callable[[], T]) -> T:
        outcome: Future[T] = Future()

        def run() -> None:
            try:
                outcome.set_result(work())
            except Exception as error:
                outcome.set_exception(error)

        # A daemon, since a driver that hangs cannot be interrupted and must not keep the process alive.
        thread = threading.Thread(target=run, daemon=True)
        self._overdue = [each for each in self._overdue if each.is_alive()]
        try:
            if len(self._overdue) >= _MOST_OVERDUE:
                raise TimeoutError
            thread.start()
            return outcome.result(self._timeout)
        except Exception as error:  # each driver has errors of its own
            if isinstance(error, TimeoutError):
                self._overdue.append(thread)
            down = message("live.down", source=self.name, cause=self._cause(error))
        raise SourceDown(down)  # out here it holds no driver's error, whose text may hold a password

    def _cause(self, error: Exception) -> Message | str:
        if isinstance(error, SeolbiError):
            return error.message
        if isinstance(error, TimeoutError):
            return message("live.too_slow", seconds=f"{self._timeout:g}")
        text = str(getattr(error, "orig", None) or error) or type(error).__name__
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return " ".join(text.split())[:200]

    def _note(self, snapshot: Snapshot, error: Message | None) -> None:
        has_changed = (snapshot, error) != (self.snapshot, self.error)
        self.snapshot, self.error = snapshot, error
        if has_changed:
            self.changes, self.changed_at = self.changes + 1, datetime.now(UTC)

    def _remember(self, snapshot: Snapshot) -> None:
        """On disk too, so that a later process knows whose source is down."""
        now, known, codes = datetime.now(UTC), {}, dict[str, list[str]]()
        for alarm in snapshot.active:
            codes.setdefault(code_key(alarm.equipment), []).append(alarm.code or alarm.message)
        for machine in snapshot.machines:
            name, before = machine.id, self.known.get(machine.id)
            is_mute = before and (machine.state == "offline" or before.alarmed & snapshot.mute.get(name, frozenset()))
            alarmed = snapshot.alarmed.get(name, frozenset())
            known[name] = (
                before if before and is_mute else LastKnown(machine, tuple(codes.get(code_key(name), ())), alarmed, now)
            )
        known = self.known | known
        if known and (known != self.known or time.monotonic() - self._saved_at > _SAVE_SECONDS):
            self._saved_at, draft = time.monotonic(), self._memory.with_suffix(f".{os.getpid()}")
            with suppress(OSError):
                draft.parent.mkdir(parents=True, exist_ok=True)
                draft.write_bytes(_MEMORY.dump_json(known))
                draft.replace(self._memory)
        self.known = known
