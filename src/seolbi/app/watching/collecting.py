"""Moves each stream's new alarms into the store, and records where some may be missing."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from seolbi.messages import Message
from seolbi.plant.urgency import active_severity
from seolbi.sources.live.feed import Cursor, Harvest, Snapshot, Stream
from seolbi.sources.live.ledger import Ledger
from seolbi.sources.live.link import Link
from seolbi.sources.live.source import LiveSource
from seolbi.sources.protocol import SourceDown
from seolbi.store.collected import BEHIND, MARK_SECONDS, Collected, Gap


def collect(live: LiveSource) -> list[Message]:
    """Returns what failed."""
    links = [link for link in live.links if link.is_collected and not link.error]
    with ThreadPoolExecutor(len(links) or 1) as pool:
        return list(filter(None, pool.map(partial(_collect, collected=live.collected), links)))


def _collect(link: Link, collected: Collected) -> Message | None:
    cursor, marked = collected.cursor(link.name)
    feed = link.feed
    try:
        harvest = (
            link.ask(partial(feed.collect, cursor))
            if isinstance(feed, Stream)
            else _compared(link.snapshot, cursor, marked)
        )
    except SourceDown as down:
        return down.cause
    now, gap = datetime.now(UTC), None
    if marked is None:
        raised = (alarm.raised_at for alarm in harvest.alarms if alarm.raised_at and alarm.cleared_at)
        gap = Gap(None, min([now, *raised]), "before")
    elif harvest.gap:
        gap = Gap(marked, now, harvest.gap)
    if gap or harvest.alarms or harvest.cursor != cursor or (marked and (now - marked).total_seconds() > MARK_SECONDS):
        collected.add(link.name, harvest.alarms, harvest.cursor, gap)
    return None


def _compared(snapshot: Snapshot, cursor: Cursor | None, marked: datetime | None) -> Harvest:
    """For a feed that only tells the present: what has changed since the last pass."""
    now, ledger, present = datetime.now(UTC), Ledger(cursor["held"] if cursor else ()), Ledger()
    for alarm in snapshot.active:
        whole = replace(alarm, severity=active_severity(alarm), raised_at=alarm.raised_at or now)
        present.hold(("", alarm.code or alarm.message), whole)
    offline = {machine.id for machine in snapshot.machines if machine.state == "offline"}
    ledger.settle(present, lambda machine, signal: machine not in offline, now)
    return Harvest(ledger.changes(), {"held": ledger.saved()}, "away" if marked and now - marked > BEHIND else "")
