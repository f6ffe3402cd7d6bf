"""One pass after another: read, collect, decide what to tell, and save that with the messages."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import datetime
from pathlib import Path

from pydantic import BaseModel

from seolbi.app.answerer import Answerer
from seolbi.app.folders import index_folder
from seolbi.app.watching.collecting import collect
from seolbi.app.watching.courier import Courier
from seolbi.app.watching.faults import SeenFaults
from seolbi.app.watching.incidents import Incidents
from seolbi.app.watching.notices import Reporter
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.tools.status import read_statuses
from seolbi.messages import Message, SeolbiError, message
from seolbi.plant.shifts import last_ended
from seolbi.sources.protocol import QUESTION_BEGAN
from seolbi.store.lease import lease_on
from seolbi.store.outbox import Notice, Outbox

_LAST_DELIVERY_SECONDS = 10
_FAILURES_BEFORE_YIELDING = 3


class _Memory(BaseModel):
    incidents: Incidents = Incidents()
    faults: SeenFaults = SeenFaults()
    handed_over: datetime | None = None


class Watcher:
    def __init__(
        self,
        folder: Path,
        notify: Sequence[str],
        show: Callable[[Notice], None],
        tell: Callable[[Message], None],
        *,
        stands_by: bool = False,
    ) -> None:
        """With `stands_by`, another watcher is no error: this one takes over when that one ends."""
        self._show, self._tell, self._stands_by = show, tell, stands_by
        self._troubles: set[str] = set()
        with ExitStack() as opened:
            answerer = opened.enter_context(closing(Answerer(folder)))
            self._reporter = Reporter(answerer)
            self._site = site = answerer.site
            index = index_folder(folder, site.data)
            self._lease = opened.enter_context(
                closing(lease_on(*site.store, index.with_name(f"{index.name}-watch.lock")))
            )
            self._outbox = opened.enter_context(closing(Outbox(*site.store)))
            urls = dict.fromkeys([*site.config.watch.notify, *notify])
            self._couriers = [Courier(url, self._outbox, self._lease.is_held, tell) for url in urls]
            self._saved: _Memory | None = None
            if not self._take_over() and not stands_by:
                raise SeolbiError("watch.already_running")
            for courier in self._couriers:
                courier.start()
                opened.callback(courier.close, _LAST_DELIVERY_SECONDS)
            self._opened = opened.pop_all()

    def run(self, stop: threading.Event) -> None:
        """A pass that fails, as over a half-edited plant.toml, is told once and tried again."""
        failures = 0
        try:
            floor, _ = self._site.refresh()
            self._tell(message("watch.started", machines=len(floor.roster.machines), targets=len(self._couriers)))
            while not stop.is_set():
                began = time.monotonic()
                try:
                    self.look()
                    failures = 0
                except SeolbiError as error:
                    self._warn_of([error.message])
                    failures += 1
                if self._stands_by and failures >= _FAILURES_BEFORE_YIELDING:
                    self._lease.release()  # another replica may do better
                stop.wait(max(self._site.config.watch.interval - (time.monotonic() - began), 0))
        except Exception:
            self._lease.release()
            raise

    def look(self) -> None:
        if not (saved := self._take_over()):
            return
        QUESTION_BEGAN.set(time.monotonic())
        floor, _ = self._site.refresh()
        floor.catch_up("equipment", "alarms")
        live = self._site.live
        uncollected = collect(live) if live else []
        memory = saved.model_copy(deep=True)
        new_faults = memory.faults.new(floor, live)
        at_a_glance = read_statuses(floor, list(floor.roster.machines), whole_plant=True, with_history=False)
        urgencies = {status.machine.id: status.urgency for status in at_a_glance}
        news = memory.incidents.observe(urgencies, new_faults, time.time(), self._site.config.watch)
        notices = [*self._reporter.notices(news, floor), *self._handover(floor, memory)]
        if notices or memory != saved:
            self._saved = None  # until it is known to be stored
            if not self._lease.is_held():
                return
            self._outbox.post(notices, [each.target for each in self._couriers], memory.model_dump(mode="json"))
            self._saved = memory
        for courier in self._couriers if notices else ():
            courier.wake()
        for notice in notices:
            self._show(notice)
        self._warn_of([*floor.failures("equipment", "alarms"), *uncollected])

    def close(self) -> None:
        self._opened.close()

    def _take_over(self) -> _Memory | None:
        """What the plant's watchers have seen so far, or None while it is another's turn."""
        if not self._lease.is_held():
            self._saved = None
            if not self._lease.take():
                return None
        if self._saved is None:
            self._saved = _Memory.model_validate(self._outbox.memory() or {})
            for courier in self._couriers:
                courier.wake()
        return self._saved

    def _handover(self, floor: Floor, memory: _Memory) -> Iterator[Notice]:
        """Of the shift that ended last, also if that was while nobody watched; none for one before the first pass."""
        shift = last_ended(floor.profile.clock(), floor.profile.shifts)
        if shift and shift.until and (memory.handed_over is None or shift.until > memory.handed_over):
            if memory.handed_over and self._site.config.watch.handover:
                yield self._reporter.handover(shift)
            memory.handed_over = shift.until

    def _warn_of(self, troubles: Sequence[Message]) -> None:
        current = {repr(trouble): trouble for trouble in troubles}
        for key in current.keys() - self._troubles:
            self._tell(current[key])
        self._troubles = set(current)
