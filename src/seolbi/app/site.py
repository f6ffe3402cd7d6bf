"""A plant's folder, opened: kept in step with its files and its `plant.toml`."""

import threading
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from seolbi.app.config import CONFIG_FILE, PlantConfig, read_config
from seolbi.app.folders import data_folder, index_folder, plant_key
from seolbi.maintenance.floor import Floor
from seolbi.maintenance.toolbox import Toolbox
from seolbi.manuals.library import Manuals
from seolbi.plant.glossary import Glossary
from seolbi.sources.files import FileSource
from seolbi.sources.index_file import stamp
from seolbi.sources.progress import Progress, unreported
from seolbi.sources.proposal import Proposal
from seolbi.sources.protocol import TABLES
from seolbi.store.appending import FILE_NAME

if TYPE_CHECKING:
    from seolbi.sources.live.source import LiveSource


class Site:
    def __init__(self, folder: Path, progress: Progress = unreported) -> None:
        self.folder, self._progress = folder, progress
        self.data = data_folder(folder)
        self._index = index_folder(folder, self.data)
        self._lock = threading.Lock()
        self._open()

    def refresh(self) -> tuple[Floor, Toolbox]:
        with self._lock:
            if self._config_stamp() != self._configured:
                outdated = self.live
                self._open()
                if outdated:
                    outdated.disconnect()
            self._floor.refresh()
            return self._floor, self._toolbox

    def proposals(self) -> list[Proposal]:
        return self._source.proposals()

    def oldest_file(self) -> datetime | None:
        return min((file.modified for file in self._floor.files(*TABLES) if not file.live), default=None)

    def close(self) -> None:
        if self.live:
            self.live.disconnect()
        self._source.close()
        self._manuals.close()

    def _open(self) -> None:
        configured, config = self._config_stamp(), read_config(self.folder)
        self._source = FileSource(
            self.folder, self._index, timezone=config.timezone, mappings=config.tables, progress=self._progress
        )
        self._manuals = Manuals(self.folder, self._index, self._progress, Glossary(config.glossary))
        self.config, self.live = config, self._connect(config) if config.sources else None
        self._floor = Floor(config, self.live or self._source, self._manuals)
        self._toolbox = Toolbox(self._floor)
        self._configured = configured

    def _connect(self, config: PlantConfig) -> "LiveSource":
        from seolbi.sources.live.connect import links_to, source_names
        from seolbi.sources.live.source import LiveSource
        from seolbi.store.collected import Collected

        links = list(links_to(config.sources, self.folder, self._index, config.timezone))
        named = zip(source_names(config.sources), config.sources, strict=True)
        recorded = [name for name, source in named if source.kind != "sql" and source.history]
        collected = Collected(self.data / FILE_NAME, plant_key(self.data, self.folder))
        return LiveSource(self._source, links, collected, recorded, config.timezone)

    def _config_stamp(self) -> str:
        path = self.folder / CONFIG_FILE
        return stamp(path) if path.exists() else ""
