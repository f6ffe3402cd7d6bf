"""Moves each stream's new alarms into the store, and records where some may be missing."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial

from seolbi.messages import Message
from seolbi.sources.live.feed import Stream
from seolbi.sources.live.link import Link
from seolbi.sources.live.source import LiveSource
from seolbi.sources.protocol import SourceDown
from seolbi.store.collected import MARK_SECONDS, Collected, Gap


def collect(live: LiveSource) -> list[Message]:
    """Returns what failed."""
    streams = [(link, link.feed) for link in live.links if isinstance(link.feed, Stream) and not link.error]
    with ThreadPoolExecutor(len(streams) or 1) as pool:
        return list(filter(None, pool.map(lambda each: _collect(each[0], each[1], live.collected), streams)))


def _collect(link: Link, stream: Stream, collected: Collected) -> Message | None:
    cursor, marked = collected.cursor(link.name)
    try:
        harvest = link.ask(partial(stream.collect, cursor))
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
