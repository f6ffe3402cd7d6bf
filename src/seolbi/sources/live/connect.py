"""From `[[sources]]` to links. Each kind's libraries are imported only where a plant has it."""

import hashlib
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from zoneinfo import ZoneInfo

from seolbi.messages import missing_extra
from seolbi.sources.live.feed import Feed
from seolbi.sources.live.link import Link
from seolbi.sources.live.settings import SourceSettings, secrets_in


def links_to(sources: Sequence[SourceSettings], folder: Path, index: Path, zone: ZoneInfo) -> Iterator[Link]:
    for source, name in zip(sources, source_names(sources), strict=True):
        secrets = secrets_in(source.url, getattr(source, "password", ""), str(getattr(source, "parameters", "")))
        for feed in _feeds(source, name, folder, zone):
            key = hashlib.sha256(repr((name, feed.tables)).encode()).hexdigest()[:12]
            yield Link(name, feed, source.timeout, secrets, index / f"last-known-{key}.json")


def source_names(sources: Sequence[SourceSettings]) -> list[str]:
    """Its own, else its kind: mtconnect, mtconnect-2."""
    names: list[str] = []
    for source in sources:
        stem = source.name or source.kind
        names.append(next(n for n in (stem, *(f"{stem}-{i + 2}" for i in range(len(names)))) if n not in names))
    return names


def _feeds(source: SourceSettings, name: str, folder: Path, zone: ZoneInfo) -> Sequence[Feed]:
    match source.kind:
        case "sql":
            from seolbi.sources.live.sql import sql_feeds

            return sql_feeds(source, name, folder, zone)
        case "mtconnect":
            from seolbi.sources.live.mtconnect import MtconnectFeed

            return [MtconnectFeed(source, zone)]
        case "opcua":
            if not find_spec("asyncua"):
                raise missing_extra("opcua")
            from seolbi.sources.live.opcua import OpcuaFeed

            return [OpcuaFeed(source, folder, zone)]
