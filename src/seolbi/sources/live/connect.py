"""From `[[sources]]` to links."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from zoneinfo import ZoneInfo

from seolbi.sources.live.kinds import AnySource
from seolbi.sources.live.link import Link
from seolbi.sources.live.settings import secrets_in


def links_to(sources: Sequence[AnySource], folder: Path, index: Path, zone: ZoneInfo) -> Iterator[Link]:
    for source, name in zip(sources, source_names(sources), strict=True):
        secrets = secrets_in(*map(str, vars(source).values()))
        for feed in source.feeds(name, folder, zone):
            key = hashlib.sha256(repr((name, feed.tables)).encode()).hexdigest()[:12]
            yield Link(name, feed, source.timeout, secrets, index / f"last-known-{key}.json")


def source_names(sources: Sequence[AnySource]) -> list[str]:
    """Its own, else its kind: mtconnect, mtconnect-2."""
    names: list[str] = []
    for source in sources:
        stem = source.name or source.kind
        names.append(next(n for n in (stem, *(f"{stem}-{i + 2}" for i in range(len(names)))) if n not in names))
    return names
