"""Where a plant is, and where Seolbi keeps what it derives from it."""

import hashlib
import os
import shutil
from pathlib import Path

from platformdirs import user_data_path

from seolbi.app.config import CONFIG_FILE
from seolbi.manuals.folder import has_manuals
from seolbi.messages import SeolbiError, opening
from seolbi.sample import SAMPLE_PLANT, TEMPLATE
from seolbi.sources.discovery import has_tables, may_hold_tables
from seolbi.store.appending import FILE_NAME, Address, storable


def find_plant(folder: str | os.PathLike[str] | None, *, onboarding: bool = False) -> Path:
    """The folder named, else `SEOLBI_PLANT`, else the current folder if it is a plant, else the sample.

    When `onboarding`, files that nothing recognises yet are enough.
    """
    named = folder or os.environ.get("SEOLBI_PLANT")
    path = Path(named or ".").expanduser().resolve()
    with opening(path):
        if path.is_dir() and ((path / CONFIG_FILE).exists() or has_manuals(path) or has_tables(path)):
            return path
        if onboarding and may_hold_tables(path, with_text=bool(named)):
            return path
    if named:
        raise SeolbiError("app.not_a_plant" if path.is_dir() else "app.no_such_plant", path=str(named))
    return SAMPLE_PLANT


def data_folder(plant: Path) -> Path:
    """`SEOLBI_DATA_DIR`, else `.seolbi` in the plant, else (sample, read-only plant) the user's own."""
    if chosen := os.environ.get("SEOLBI_DATA_DIR"):
        candidates = [Path(chosen).expanduser().resolve()]
    else:
        candidates = [plant / ".seolbi", user_data_path("seolbi")][plant == SAMPLE_PLANT :]
    for path in candidates:
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(path, os.W_OK):
            return path
    raise SeolbiError("app.no_data_folder", path=str(candidates[0]))


def index_folder(plant: Path, data: Path) -> Path:
    """Plants that share a data folder must not share an index."""
    return data / ("index" if data.parent == plant else f"index-{hashlib.sha256(bytes(plant)).hexdigest()[:12]}")


def plant_key(data: Path, plant: Path) -> str:
    """Its name in the store. One that holds its own data can be moved, and the sample moves with each install."""
    return "sample" if plant == SAMPLE_PLANT else "." if data.parent == plant else storable(str(plant))


def store_of(data: Path, plant: Path) -> tuple[Address, str]:
    """The store, and the plant's name in it. A database serves one plant, wherever each replica has its folder."""
    if url := os.environ.get("SEOLBI_DATABASE_URL"):
        return url, "sample" if plant == SAMPLE_PLANT else "."  # a command that forgot --plant touches nothing real
    return data / FILE_NAME, plant_key(data, plant)


def create_plant(folder: Path) -> list[Path]:
    """Copies the template, and never beside or over files of the user's."""
    with opening(folder):
        if folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise SeolbiError("app.folder_in_use", path=str(folder))
        created = [folder / path.relative_to(TEMPLATE) for path in sorted(TEMPLATE.rglob("*")) if path.is_file()]
        for path in created:
            path.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(TEMPLATE / path.relative_to(folder), path)
    return created
