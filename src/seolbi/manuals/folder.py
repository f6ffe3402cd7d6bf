"""Where a plant keeps its manuals."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from seolbi.sources.text import readable_name

_FOLDER_NAMES = ("manuals", "매뉴얼")
_LITTER = ("thumbs.db", "desktop.ini", "__macosx")


@dataclass(frozen=True)
class ManualSource:
    path: Path
    name: str  # relative to the plant folder, composed, with forward slashes
    model: str


def manual_sources(plant_folder: Path) -> list[ManualSource]:
    return sorted(_walk(plant_folder), key=lambda source: source.name)


def manual_path(plant_folder: Path, name: str) -> Path | None:
    """Of a manual that may be shown. The name is looked up, never joined to a path, and no link may lead outside."""
    for source in (source for source in _walk(plant_folder) if source.name == name):
        top = plant_folder / source.path.relative_to(plant_folder).parts[0]
        if (path := source.path.resolve()).is_relative_to(top.resolve()) and path.is_file():
            return path
    return None


def has_manuals(plant_folder: Path) -> bool:
    return any(_walk(plant_folder))


def _walk(plant_folder: Path) -> Iterator[ManualSource]:
    for top in plant_folder.glob("*"):
        if readable_name(top.name).lower() not in _FOLDER_NAMES:
            continue
        for folder, folders, files in os.walk(top, followlinks=True):
            here = Path(folder)
            folders[:] = [name for name in folders if _is_wanted(name) and not _loops(here / name)]
            parts = [readable_name(part) for part in here.relative_to(plant_folder).parts]
            for name in filter(_is_wanted, files):
                yield ManualSource(here / name, "/".join([*parts, readable_name(name)]), "".join(parts[1:2]))


def _is_wanted(name: str) -> bool:
    return not name.startswith((".", "~$")) and not name.endswith("~") and name.lower() not in _LITTER


def _loops(folder: Path) -> bool:
    """Two models may share a folder through a link, but a link may also lead back up."""
    return folder.is_symlink() and folder.resolve() in map(Path.resolve, folder.parents)
