"""A plant's folder, opened: kept in step with its files and its `plant.toml`."""

import math
import threading
import time
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from seolbi.app.config import CONFIG_FILE, PlantConfig, read_config
from seolbi.app.folders import data_folder, index_folder, store_of
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.toolbox import Toolbox
from seolbi.manuals.library import Manuals
from seolbi.plant.glossary import Glossary
from seolbi.plant.orders import OrderBook
from seolbi.sample import SAMPLE_PLANT
from seolbi.sources.files import FileSource
from seolbi.sources.index_file import stamp
from seolbi.sources.progress import Progress, unreported
from seolbi.sources.proposal import Proposal
from seolbi.sources.protocol import TABLES
from seolbi.store.order_book import OrderBookReader

if TYPE_CHECKING:
    from seolbi.sources.live.source import LiveSource


class Site:
    def __init__(self, folder: Path, progress: Progress = unreported, *, with_orders: bool = True) -> None:
        self.folder, self._progress, self.is_sample = folder, progress, folder == SAMPLE_PLANT
        self.data = data_folder(folder)
        self._index = index_folder(folder, self.data)
        self.store = store_of(self.data, folder)
        self._orders = OrderBookReader(*self.store) if with_orders else None
        self._lock, self._refreshed = threading.Lock(), -math.inf
        self._open()

    def refresh(self, since: float = math.inf) -> tuple[Floor, Toolbox]:
        """One that began after `since`, by `time.monotonic`, will do: people who ask at once share it."""
        with self._lock:
            if self._refreshed > since:
                return self._floor, self._toolbox
            began = time.monotonic()
            if self._config_stamp() != self._configured:
                outdated = self.live
                self._open()
                if outdated:
                    outdated.disconnect()
            self._floor.refresh()
            self._refreshed = began
            return self._floor, self._toolbox

    def proposals(self) -> list[Proposal]:
        return self._source.proposals()

    def oldest_file(self) -> datetime | None:
        tables = filter(None, map((self.live or self._source).info, TABLES))
        return min((file.modified for table in tables for file in table.files if not file.live), default=None)

    def edition(self) -> tuple[str, float]:
        """What replicas over the same files and orders agree on, and when a live source was last seen to change."""
        with self._lock:  # in the middle of a refresh, the tools still have the old rows
            tables = [info.version for table in TABLES if (info := self._source.info(table))]
            orders = self._floor.orders
            changed = max((link.changed_at.timestamp() for link in self.live.links), default=0) if self.live else 0
            return repr((self._configured, tables, self._manuals.version, orders.version, orders.unread)), changed

    def close(self) -> None:
        if self.live:
            self.live.disconnect()
        if self._orders:
            self._orders.close()

    def _open(self) -> None:
        configured, config = self._config_stamp(), read_config(self.folder)
        self._source = FileSource(
            self.folder, self._index, timezone=config.timezone, mappings=config.tables, progress=self._progress
        )
        self._manuals = Manuals(self.folder, self._index, self._progress, Glossary(config.glossary))
        self.config, self.live = config, self._connect(config) if config.sources else None
        self._floor = Floor(
            config, self.live or self._source, self._manuals, self._orders.read if self._orders else OrderBook
        )
        self._toolbox = Toolbox(self._floor)
        self._configured = configured

    def _connect(self, config: PlantConfig) -> "LiveSource":
        from seolbi.sources.live.connect import links_to, source_names
        from seolbi.sources.live.source import LiveSource
        from seolbi.store.collected import Collected

        links = list(links_to(config.sources, self.folder, self._index, config.timezone))
        named = zip(source_names(config.sources), config.sources, strict=True)
        declined = {name for name, source in named if not getattr(source, "history", True)}
        recorded = [link.name for link in links if link.is_collected and link.name not in declined]
        return LiveSource(self._source, links, Collected(*self.store), recorded, config.timezone)

    def _config_stamp(self) -> str:
        path = self.folder / CONFIG_FILE
        return stamp(path) if path.exists() else ""
